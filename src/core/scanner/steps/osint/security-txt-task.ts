import * as z from 'zod';
import { NetError } from '../../../platform/net/errors.js';
import { hostOf } from '../../../platform/net/host.js';
import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { truncate } from '../../../shared/support/text.js';
import { idsOf } from '../../engine/check.js';
import type { Task, Unit } from '../../engine/step.js';
import { SECURITY_TXT_CHECKS } from './checks/registry.js';
import { fieldsOf, timestampOf } from './text-fields.js';

const PATH = '/.well-known/security.txt';
const OLD_PATH = '/security.txt';
const FILE_BYTES = 32 * 1024;
const MAX_REDIRECTS = 3;
const MAX_CONTACTS = 10;
const FIELDS = ['contact', 'expires', 'policy', 'canonical', 'encryption'];

/** Reads a site's security.txt, at the first of its origins that answers. */
export const securityTxtTask: Task<{ origins: string[] }> = {
  id: 'osint_intelligence.security_txt',
  step: 'osint_intelligence',
  input: z.object({ origins: z.array(z.string()).min(1) }),
  checks: idsOf(SECURITY_TXT_CHECKS),
  concurrency: { total: 16, perHost: 1 },
  describe: ({ origins: [origin = ''] }) => ({ host: hostOf(origin), place: origin + PATH }),

  async run({ origins }, unit) {
    for (const origin of origins) {
      try {
        return await examine(origin, unit);
      } catch (error) {
        if (!(error instanceof NetError) || origins.length === 1) throw error;
      }
    }
    unit.cover({ status: 'skipped', reason: 'No web site answers for this domain' });
  },
};

async function examine(origin: string, unit: Unit): Promise<void> {
  const usual = await fetchFile(new URL(PATH, origin), unit);
  const { status, cut } = usual;
  if (status >= 500 || status === 429 || cut !== null)
    return unit.cover({ status: 'failed', reason: cut ?? `The server answered ${status}` });
  if (status === 401 || status === 403)
    return unit.cover({ status: 'skipped', reason: `The server answered ${status}` });

  const old = fieldsIn(usual) ? undefined : await fetchFile(new URL(OLD_PATH, origin), unit);
  const response = old && fieldsIn(old) ? old : usual;
  const fields = fieldsIn(response);
  if (fields) {
    const contacts = (fields.get('contact') ?? []).slice(0, MAX_CONTACTS).map((text) => truncate(text, 300));
    const data = { url: response.url.href, contacts, expires_at: timestampOf(fields.get('expires')?.[0]) };
    unit.observe({ kind: 'security_contact', data });
  }
  // Where plain HTTP only leads to HTTPS, the two are one site.
  unit.judge(SECURITY_TXT_CHECKS, { origin: usual.url.origin, response, fields, redactor: unit.redactor });
}

/** Follows a redirect only to another place for the file, and not to a home or sign-in page. */
async function fetchFile(first: URL, unit: Unit): Promise<HttpResponse> {
  const send = (url: URL): Promise<HttpResponse> =>
    unit.http.send({ url, as: ANONYMOUS }, { firstBytes: FILE_BYTES, redirected: url !== first });
  const mayFollow = (next: URL): boolean => next.href.endsWith('.txt');
  return followRedirects(await send(first), { maxHops: MAX_REDIRECTS, mayFollow, send });
}

/** Many sites answer every path with a page. */
function fieldsIn({ status, body }: HttpResponse): Map<string, string[]> | undefined {
  const text = body.toString();
  const fields = fieldsOf(text);
  return status === 200 && !/^\s*</.test(text) && FIELDS.some((name) => fields.has(name))
    ? fields
    : undefined;
}
