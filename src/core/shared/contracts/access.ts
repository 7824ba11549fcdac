import * as z from 'zod';

/** What one identity's response to a read comes to. */
export const ACCESS_OUTCOMES = {
  offered: 'Offered',
  exposed: 'Exposed',
  refused: 'Refused',
  other_content: 'Other content',
  shared: 'Shared',
  public: 'Public',
  higher_role: 'Higher role',
  failed: 'Error',
  not_sent: 'Not sent',
} as const;
export type AccessOutcome = keyof typeof ACCESS_OUTCOMES;

/** A read, and what each identity got for it. */
export const accessRowSchema = z.object({
  id: z.string(),
  method: z.string(),
  url: z.string(),
  /** The names in its body, which tell the queries of one URL apart. */
  fields: z.array(z.string()),
  /** In the order of the scan's identities, with the anonymous user last. */
  results: z.array(
    z.object({
      identity: z.string(),
      status: z.int().nullable(),
      outcome: z.enum(Object.keys(ACCESS_OUTCOMES) as [AccessOutcome, ...AccessOutcome[]]),
    }),
  ),
});
export type AccessRow = z.infer<typeof accessRowSchema>;
