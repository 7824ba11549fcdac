import * as z from 'zod';
import type { ReconSource } from './source.js';

/** crt.sh has no paging, and silently truncates at this many rows. */
const MAX_ROWS = 10_000;
const MAX_BYTES = 48 * 1024 * 1024;

const rowsSchema = z.array(z.object({ name_value: z.string().nullish(), common_name: z.string().nullish() }));

export const crtSh: ReconSource = {
  id: 'crtsh',
  holds: 'certificates',

  async *read(domain, client, signal) {
    const query = new URLSearchParams({ q: `%.${domain}`, output: 'json' });
    const response = await client.send({ path: `?${query}`, maxBytes: MAX_BYTES, signal });
    const rows = client.parse(rowsSchema, response.body.toString());
    yield {
      names: rows.flatMap((row) => `${row.name_value ?? ''}\n${row.common_name ?? ''}`.split('\n')),
      bound: rows.length >= MAX_ROWS ? 'crt.sh gives no more than 10,000 certificates' : undefined,
    };
  },
};
