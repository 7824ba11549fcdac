import * as z from 'zod';
import { changeListSchema } from '../changes.js';
import { route } from './endpoint.js';

export const CHANGES = {
  listChanges: route('GET', '/api/v1/changes', {
    summary:
      'The topics that have changed for the caller since a cursor. With `Accept: text/event-stream`, a stream of such lists',
    access: 'user',
    isAlwaysOpen: true,
    follows: [],
    input: z.strictObject({
      /** Left out, the list starts now. */
      after: z
        .string()
        .regex(/^\d{1,14}\.[\w-]{1,40}$/, 'Give the cursor of an earlier response')
        .optional(),
    }),
    response: changeListSchema,
  }),
};
