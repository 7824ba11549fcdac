import type { Duty } from './duty.js';

/** Each is loaded when it is first due. */
export const DUTIES = {
  retention: async () => (await import('../retention/duty.js')).retentionDuty,
  schedule: async () => (await import('../schedules/duty.js')).scheduleDuty,
  monitors: async () => (await import('../monitoring/duty.js')).monitorsDuty,
  certificates: async () => (await import('../warnings/certificates.js')).certificatesDuty,
  exploited: async () => (await import('../warnings/known-exploited.js')).exploitedDuty,
  siem: async () => (await import('../siem/duty.js')).siemDuty,
  outbox: async () => (await import('../outbox/duty.js')).outboxDuty,
  feeds: async () => (await import('../intel/refresh.js')).feedsDuty,

  compliance: async () => (await import('../compliance/duty.js')).complianceDuty,
} satisfies Record<string, () => Promise<Duty>>;

export type DutyKind = keyof typeof DUTIES;
