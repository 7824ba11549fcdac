import * as z from 'zod';
import { NoAddressError } from '../../../platform/net/dns.js';
import { NetError } from '../../../platform/net/errors.js';
import { hostOf } from '../../../platform/net/host.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { domainOf, lookUp } from '../../dns/look-up.js';
import type { Task } from '../../engine/step.js';
import { PROVIDERS, providersOf } from '../../technologies/providers.js';
import { signsIn } from '../../technologies/recognise.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { pageOf } from '../../web/pages/page.js';
import { unclaimedName } from './checks/registry.js';

const FIRST_BYTES = 64 * 1024;

const inputSchema = z.object({ origin: z.string() });

/** Tests whether a name points at a provider that reports it as unclaimed. */
export const unclaimedTask: Task<z.infer<typeof inputSchema>> = {
  id: 'cloud_security.unclaimed',
  step: 'cloud_security',
  input: inputSchema,
  checks: [unclaimedName.id],
  retest: { readsRefusals: true },
  concurrency: { total: 32, perHost: 1 },
  describe: ({ origin }) => ({ host: hostOf(origin), place: origin }),

  async run({ origin }, unit) {
    const host = hostOf(origin);
    const request = { url: new URL(origin), as: ANONYMOUS };
    const response = await unit.http
      .send(request, { firstBytes: FIRST_BYTES })
      .catch(async (error: unknown) => {
        // Deleting the record is the usual fix.
        const isDeleted =
          error instanceof NoAddressError && (await lookUp(host, 'CNAME', unit))?.records.length === 0;
        if (!isDeleted) throw error;
      });
    if (!response || response.status < 400) return;

    const page = pageOf(response, unit);
    const speakers = PROVIDERS.filter(({ unclaimed }) => unclaimed?.test(page.text));
    if (speakers.length === 0 && unit.onlyChecks && response.status >= 500)
      throw new NetError('unreachable', `The server answered ${response.status}`);
    if (speakers.length === 0 || domainOf(host) === undefined) return;

    // Any site may say "not found" in the same words, so the provider must show in DNS or in the headers too.
    const aliases = providersOf((await lookUp(host, 'A', unit))?.aliases ?? []);
    const provider = speakers.find((one) => aliases.has(one) || signsIn(page, [one]).length > 0);
    if (!provider) return;
    const alias = aliases.get(provider);
    const way = alias ? `is an alias of ${alias}` : `is served by ${provider.name}`;
    const summary = `${host} ${way}, where ${provider.name} has nothing of that name. No claim was tried`;
    unit.report(unclaimedName, {
      location: origin,
      cause: host,
      confidence: alias ? 'likely' : 'possible',
      evidence: evidenceOf(
        summary,
        [{ response, excerpt: provider.unclaimed?.exec(page.text)?.[0] }],
        unit.redactor,
      ),
    });
  },
};
