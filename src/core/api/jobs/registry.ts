import type { Duty } from '../../platform/jobs/duty.js';

/** Each is loaded when it is first due. */
export const DUTIES = {
  retention: async () => (await import('../../features/retention/duty.js')).retentionDuty,
  schedule: async () => (await import('../../features/schedules/duty.js')).scheduleDuty,
  monitors: async () => (await import('../../features/monitoring/duty.js')).monitorsDuty,
  certificates: async () => (await import('../../features/warnings/certificates.js')).certificatesDuty,
  exploited: async () => (await import('../../features/warnings/known-exploited.js')).exploitedDuty,
  siem: async () => (await import('../../features/integrations/siem/duty.js')).siemDuty,
  outbox: async () => (await import('../../features/integrations/outbox/duty.js')).outboxDuty,
  feeds: async () => (await import('../../features/feeds/refresh.js')).feedsDuty,

  compliance: async () => (await import('../../features/compliance/duty.js')).complianceDuty,
} satisfies Record<string, () => Promise<Duty>>;

export type DutyKind = keyof typeof DUTIES;
