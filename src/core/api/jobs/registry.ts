import type { JobHandler, JobKind } from '../../platform/jobs/job.js';

/** Each handler is imported when its job is first due. */
export const JOBS: Record<JobKind, () => Promise<JobHandler>> = {
  retention: async () => (await import('../../features/retention/job.js')).retentionJob,
  schedule: async () => (await import('../../features/schedules/job.js')).scheduleJob,
  monitors: async () => (await import('../../features/monitoring/job.js')).monitorsJob,
  certificates: async () => (await import('../../features/warnings/certificates.js')).certificatesJob,
  exploited: async () => (await import('../../features/warnings/known-exploited.js')).exploitedJob,
  siem: async () => (await import('../../features/integrations/alerts-job.js')).siemJob,
  outbox: async () => (await import('../../features/integrations/delivery-job.js')).outboxJob,
  tickets: async () => (await import('../../features/integrations/tickets-job.js')).ticketsJob,
  feeds: async () => (await import('../../features/feeds/refresh.js')).feedsJob,
  compliance: async () => (await import('../../features/compliance/job.js')).complianceJob,
};
