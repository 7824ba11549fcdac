import * as z from 'zod';

/** A file's text, and the name to call it by in messages. */
export const inputFileSchema = z.strictObject({ name: z.string(), content: z.string() });
export type InputFile = z.infer<typeof inputFileSchema>;
