import * as z from 'zod';
import { hostOf } from '../../../../platform/net/host.js';
import { type HttpResponse, headerValues } from '../../../../platform/net/http-message.js';
import type { Task } from '../../../engine/step.js';
import { softwareOf } from '../../../intel/software.js';
import type { Shown } from '../../../known-flaws/match.js';
import { decodeBody } from '../../../web/extract/index.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import { judgeVersions, VERSION_CHECKS } from './judge.js';

const MAX_LEAD_LENGTH = 40;
const MIN_LEAD_LENGTH = 4;

const inputSchema = z.object({ name: z.string(), version: z.string(), url: z.string(), proof: z.string() });
type Input = z.infer<typeof inputSchema>;

/** Matches a product that another step has recognised, by reading its version again where that step saw it. */
export const technologyVersionTask: Task<Input> = {
  id: 'vuln_scan.technology_version',
  step: 'vuln_scan',
  input: inputSchema,
  checks: VERSION_CHECKS,
  concurrency: { total: 8, perHost: 2 },

  describe({ name, version, url }) {
    const { origin } = new URL(url);
    return { host: hostOf(url), place: origin, identity: `${origin} ${name} ${version}` };
  },

  async run(input, unit) {
    const response = await unit.http.get(new URL(input.url));
    const now = restated(input, response).map(({ version, proof }): Shown => {
      const software = softwareOf(input.name, version, proof);
      return {
        software,
        location: response.url.origin,
        saying: `The response names ${software.name} ${version}.`,
        evidence: (summary) => evidenceOf(summary, [{ response, excerpt: proof }], unit.redactor),
      };
    });
    await judgeVersions([softwareOf(input.name, input.version, input.proof)], now, unit);
  },
};

/** The proof itself, or else the one version that now follows the same words. */
function restated({ version, proof }: Input, response: HttpResponse): Pick<Input, 'version' | 'proof'>[] {
  const head = Object.keys(response.headers).flatMap((name) =>
    headerValues(response, name).map((value) => `${name}: ${value}`),
  );
  const text = `${head.join('\n')}\n\n${decodeBody(response)}`;
  // 2.4.1 is also the start of 2.4.10.
  if (new RegExp(`${literal(proof)}${/\d$/.test(proof) ? '(?!\\.?\\d)' : ''}`, 'i').test(text))
    return [{ version, proof }];

  const lead = proof.slice(0, Math.max(0, proof.indexOf(version))).slice(-MAX_LEAD_LENGTH);
  if (lead.length < MIN_LEAD_LENGTH) return [];
  // The versions of other products may have changed too.
  const words = lead
    .split(/\d[\d.]*/)
    .map(literal)
    .join('\\d[\\d.]{0,20}');
  const pattern = new RegExp(String.raw`${words}(\d\w{0,14}(?:\.\w{1,14}){0,5})`, 'gi');
  const found = new Map([...text.matchAll(pattern)].map(([whole, next = '']) => [next, whole]));
  return found.size === 1 ? [...found].map(([next, whole]) => ({ version: next, proof: whole })) : [];
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
