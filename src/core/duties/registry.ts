import type { Duty } from './duty.js';

/** Each is loaded when it is first due. */
export const DUTIES = {
  retention: async () => (await import('../retention/duty.js')).retentionDuty,
  // assets

  // watch
  monitors: async () => (await import('../monitoring/duty.js')).monitorsDuty,
  certificates: async () => (await import('../warnings/certificates.js')).certificatesDuty,

  // siem
  outbox: async () => (await import('../outbox/duty.js')).outboxDuty,

  feeds: async () => (await import('../intel/refresh.js')).feedsDuty,

  // compliance
} satisfies Record<string, () => Promise<Duty>>;

export type DutyKind = keyof typeof DUTIES;
