import * as z from 'zod';
import type { ReconSource } from './source.js';

/** crt.sh has no paging, and silently truncates at this many matching names, before it groups them by certificate. */
const MAX_NAMES = 10_000;
const MAX_BYTES = 48 * 1024 * 1024;

const rowsSchema = z.array(
  z.object({
    name_value: z.string().nullish(),
    common_name: z.string().nullish(),
    result_count: z.int().optional(),
  }),
);

export const crtSh: ReconSource = {
  id: 'crtsh',
  holds: 'certificates',

  async *read(domain, client, signal) {
    const query = new URLSearchParams({ q: `%.${domain}`, output: 'json' });
    const response = await client.send({ path: `?${query}`, maxBytes: MAX_BYTES, signal });
    const rows = client.parse(rowsSchema, response.body.toString());
    // A name that is both the subject and an alternative name counts twice, and is listed once.
    const matched = rows.reduce(
      (sum, row) => sum + (row.result_count || (row.name_value ?? '').split('\n').length),
      0,
    );
    yield {
      names: rows.flatMap((row) => `${row.name_value ?? ''}\n${row.common_name ?? ''}`.split('\n')),
      bound: matched >= MAX_NAMES ? 'crt.sh gives no more than 10,000 names of certificates' : undefined,
    };
  },
};
