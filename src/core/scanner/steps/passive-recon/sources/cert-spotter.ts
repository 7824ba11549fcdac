import * as z from 'zod';
import { onlyFirstPages, type ReconSource } from './source.js';

/** Without a key it allows about ten calls an hour. */
const MAX_PAGES = 8;

const issuancesSchema = z.array(z.object({ id: z.coerce.string(), dns_names: z.array(z.string()) }));

export const certSpotter: ReconSource = {
  id: 'certspotter',
  holds: 'certificates',

  async *read(domain, client, signal) {
    const query = new URLSearchParams({ domain, include_subdomains: 'true', expand: 'dns_names' });
    for (let page = 0; page < MAX_PAGES; page++) {
      const response = await client.send({ path: `v1/issuances?${query}`, signal });
      const issuances = client.parse(issuancesSchema, response.body.toString());
      const last = issuances.at(-1);
      if (!last || last.id === query.get('after')) return;
      yield { names: issuances.flatMap(({ dns_names }) => dns_names) };
      query.set('after', last.id);
    }
    yield { bound: onlyFirstPages(MAX_PAGES) };
  },
};
