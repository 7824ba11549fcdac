import * as z from 'zod';

/** A change of these names its project, and only those who can see that project hear of it. */
export const PROJECT_TOPICS = [
  'projects',
  'scans',
  /** Of a running scan. */
  'progress',
  'findings',
  'assets',
  'monitoring',
  'warnings',
  'schedules',
  'integrations',
  'compliance',
  'reports',
] as const;

/** What can change. Each table belongs to a topic, and each call that reads names the topics that it `follows`. */
export const TOPICS = [
  ...PROJECT_TOPICS,
  /** The caller's role, tier or projects, or all data at once. Every call follows it. */
  'access',
  /** The caller's own. */
  'account',
  'team',
  'site',
  'feeds',
  /** What only an admin reads: the accounts, the audit log and the workers. */
  'admin',
] as const;

export type Topic = (typeof TOPICS)[number];

/** A call follows `time` if its response ages with no write, as a check does that is overdue. */
export type Followed = Exclude<Topic, 'access'> | 'time';

export const changeSchema = z.object({
  topic: z.enum(TOPICS),
  project_id: z.string().nullable(),
  /** A change may be listed again. It is the same one if this is the same. */
  at: z.string(),
});
export type Change = z.infer<typeof changeSchema>;

export const changeListSchema = z.object({
  changes: z.array(changeSchema),
  /** The `after` of the next call. */
  cursor: z.string(),
});
export type ChangeList = z.infer<typeof changeListSchema>;
