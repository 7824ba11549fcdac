import * as z from 'zod';
import { type Finding, findingChangeSchema, findingSchema } from '../../shared/contracts/finding.js';
import { crawledUrlSchema } from '../../shared/contracts/observations.js';
import type { InputFile } from '../../shared/contracts/request.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { Redactor } from '../../shared/redaction/redact.js';
import { ParapetError } from '../../shared/support/errors.js';
import type { EarlierScan } from '../findings/compare.js';

export interface Baseline extends EarlierScan {
  scanId: string;
  asset: string | null;
}

// Requires few fields, so that a report of any release is accepted.
const baselineSchema = z.object({
  schema: z.int(),
  scan: z.object({ id: z.string(), asset: z.string().nullable().default(null) }),
  scope: z.object({ identities: z.array(z.string()) }).catch({ identities: [] }),
  urls: z.array(crawledUrlSchema.pick({ url: true, method: true, status: true, sketch: true })).catch([]),
  findings: z.array(z.looseObject({ fingerprint: z.string(), change: findingChangeSchema.catch('new') })),
});

export function readBaseline({ name, content }: InputFile): Baseline {
  const parsed = baselineSchema.safeParse(jsonIn(content, name));
  if (!parsed.success) {
    throw new ParapetError(
      `${name} is no report of Parapet's. Make a baseline with: parapet scan TARGET -o baseline.json`,
    );
  }
  const { scan, scope, findings, urls } = parsed.data;
  return {
    scanId: scan.id,
    asset: scan.asset,
    identities: scope.identities,
    urls,
    findings: findings.map((finding) => ({
      fingerprint: finding.fingerprint,
      change: finding.change,
      whole: redacted(findingSchema.safeParse(finding).data),
    })),
  };
}

/** Earlier releases redacted less, and a baseline's findings appear again in new reports. */
function redacted(finding: Finding | undefined): Finding | undefined {
  const redactor = new Redactor();
  return finding && { ...redactor.value(finding), evidence: redactor.evidence(finding.evidence) };
}

function jsonIn(content: string, name: string): unknown {
  const json = parseJson(content);
  if (json !== undefined) return json;
  const cause = content.trim() === '' ? 'it is empty' : 'it is not JSON, or it is cut short';
  throw new ParapetError(
    `${name} cannot be a baseline: ${cause}. Make one with: parapet scan TARGET -o baseline.json`,
  );
}
