import { type RawBuilder, sql } from 'kysely';
import { type Evidence, evidenceSchema } from '../../../../shared/contracts/finding.js';
import { hideInMessage } from '../../../../shared/redaction/messages.js';
import { REDACTED, Redactor } from '../../../../shared/redaction/redact.js';
import { shownTarget } from '../../../../shared/redaction/shown-target.js';
import { shownUrl, tokensIn } from '../../../../shared/redaction/shown-url.js';
import { rewriteRows } from '../../rewrite-rows.js';
import type { Database } from '../../sql.js';
import { isSealed, type Vault } from '../../vault.js';
import { rewriteDocuments } from './documents.js';

type Kind = 'text' | 'json' | 'input';

/** By table: its primary key, and what each column holds. An `input` must stay whole, so it is sealed instead. */
const COLUMNS: Record<string, [key: string[], Record<string, Kind>]> = {
  scans: [['id'], { reason: 'text' }],
  scan_plans: [['scan_id'], { targets: 'json', scope: 'json' }],
  scan_steps: [['scan_id', 'step'], { reason: 'text' }],
  units: [['scan_id', 'key'], { place: 'text', input: 'input', checkpoint: 'input' }],
  handovers: [['scan_id', 'key'], { input: 'input' }],
  notes: [['scan_id', 'position'], { note: 'input' }],
  observations: [['scan_id', 'key'], { data: 'json' }],
  coverage: [['scan_id', 'key'], { place: 'text', reason: 'text' }],
  events: [['scan_id', 'seq'], { body: 'json' }],
  findings: [['id'], { location: 'text' }],
  finding_history: [['finding_id', 'id'], { note: 'text' }],
  sighting_places: [['sighting_id', 'key'], { place: 'text', input: 'input' }],
  absences: [['scan_id', 'finding_id'], { reason: 'text' }],
  audit_log: [['id'], { subject: 'text', detail: 'text' }],
  asset_history: [['asset_id', 'id'], { value: 'text' }],
  schedules: [['id'], { note: 'text' }],
  warnings: [['id'], { title: 'text', description: 'text', indicators: 'json' }],
  outbox: [['id'], { body: 'json' }],
};

/** Redacts or seals what was stored in clear. No id, key or fingerprint changes, and nothing sealed has to be opened. */
export async function rewriteSecrets(trx: Database, vault: Vault): Promise<void> {
  const redactor = new Redactor();
  const found = new Set<string>();
  const noting = <Result>(by: Redactor, work: () => Result): Result => {
    const results: Result[] = [];
    for (const secret of by.secretsRemovedBy(() => results.push(work()))) found.add(secret);
    return results[0] as Result;
  };

  // Before the inputs are sealed, as they tell a payload from the value that it replaced.
  await rewriteRows(trx, {
    table: 'sightings',
    key: ['id'],
    columns: ['id', 'flaw'],
    where: mayHoldSecret(['flaw']),
    async change({ id, flaw }) {
      const { evidence, description, location, parameter, ...rest } = JSON.parse(flaw ?? '');
      const own = rest.step === null ? redactor : await sparingPayloads(trx, id ?? '', parameter, evidence);
      const shown = noting(own, () => ({
        ...own.value({ description, location, parameter }),
        evidence: own.evidence(evidence),
      }));
      return { flaw: JSON.stringify({ ...JSON.parse(flaw ?? ''), ...shown }) };
    },
  });
  await rewriteRows(trx, {
    table: 'absences',
    key: ['scan_id', 'finding_id'],
    columns: ['evidence'],
    where: sql`evidence like '{%'`,
    change: ({ evidence }) => ({ evidence: JSON.stringify(redactor.evidence(JSON.parse(evidence ?? ''))) }),
  });

  // An event keeps a copy of its finding.
  const withEvidence = (key: string, value: unknown): unknown => {
    const evidence = key === 'evidence' ? evidenceSchema.safeParse(value).data : undefined;
    return evidence ? redactor.evidence(evidence) : value;
  };
  const rewrite: Record<Kind, (stored: string) => string> = {
    text: (text) => noting(redactor, () => redactor.text(text)),
    json: (json) => noting(redactor, () => JSON.stringify(redactor.value(JSON.parse(json, withEvidence)))),
    input: (json) => (!isSealed(json) && redactor.holdsSecret(json) ? vault.seal(json) : json),
  };
  for (const [table, [key, kinds]] of Object.entries(COLUMNS)) {
    const columns = Object.keys(kinds);
    await rewriteRows(trx, {
      table,
      key,
      columns,
      where: Object.values(kinds).includes('input') ? undefined : mayHoldSecret(columns),
      change: (row) =>
        Object.fromEntries(
          Object.entries(kinds).map(([name, kind]) => [
            name,
            row[name] ? rewrite[kind](row[name]) : (row[name] ?? null),
          ]),
        ),
    });
  }
  await sealTargets(trx, vault);
  await sealWebhooks(trx, vault);
  await rewriteDocuments(trx, vault, found);
}

function mayHoldSecret(columns: readonly string[]): RawBuilder<unknown> {
  const signs = columns.some((name) => ['flaw', 'body'].includes(name))
    ? ['=', '@', '\\"', '</']
    : ['=', '@'];
  const tests = columns.flatMap((name) =>
    signs.map((sign) => sql`${sql.ref(name)} like ${`%${sign}%`} escape '!'`),
  );
  return sql.join(tests, sql` or `);
}

/** Whatever a check sent in the tested parameter, other than that parameter's own value, was its payload. */
async function sparingPayloads(
  trx: Database,
  sightingId: string,
  parameter: string | null,
  { exchanges }: Evidence,
): Promise<Redactor> {
  const redactor = new Redactor();
  if (parameter === null) return redactor;
  const { rows } = await sql<{ input: string }>`
    select input from sighting_places where sighting_id = ${sightingId} and input like '{%'`.execute(trx);
  const originals = rows
    .map(({ input }): unknown => JSON.parse(input).value)
    .filter((value) => typeof value === 'string')
    .sort((a, b) => b.length - a.length);
  if (originals.length === 0) return redactor;
  const spare = (name: string, value: string): string => {
    const original = originals.find((text) => value.startsWith(text)) ?? originals[0] ?? '';
    const isTested = name === parameter || parameter.endsWith(`.${name}`);
    if (isTested) redactor.spare(name, value, original);
    return value;
  };
  for (const { request } of exchanges) hideInMessage(request, spare, spare);
  return redactor;
}

async function sealTargets(trx: Database, vault: Vault): Promise<void> {
  await rewriteRows(trx, {
    table: 'schedules',
    key: ['id'],
    columns: ['targets'],
    change({ targets }) {
      const shown = JSON.stringify(JSON.parse(targets ?? '').map(shownTarget));
      return { targets: shown, ...(shown !== targets && { sealed_targets: vault.seal(targets ?? '') }) };
    },
  });
  await rewriteRows(trx, {
    table: 'assets',
    key: ['id'],
    columns: ['target'],
    where: mayHoldSecret(['target']),
    change({ target }) {
      const shown = shownTarget(target ?? '');
      const isWhole = shown !== target && !target?.includes(REDACTED);
      return { target: shown, ...(isWhole && { sealed_target: vault.seal(target ?? '') }) };
    },
  });
}

async function sealWebhooks(trx: Database, vault: Vault): Promise<void> {
  await rewriteRows(trx, {
    table: 'destinations',
    key: ['id'],
    columns: ['id', 'settings', 'send_error'],
    where: sql`provider = 'webhook'`,
    async change({ id, settings, send_error }): Promise<Record<string, string | null>> {
      const { url, ...rest } = JSON.parse(settings ?? '');
      if (shownUrl(url) === url) return {};
      const redactor = new Redactor(tokensIn(url));
      await rewriteRows(trx, {
        table: 'outbox',
        key: ['id'],
        columns: ['error'],
        where: sql`destination_id = ${id} and error is not null`,
        change: ({ error }) => ({ error: error && redactor.text(error) }),
      });
      return {
        settings: JSON.stringify({ url: shownUrl(url), ...rest }),
        sealed_urls: vault.seal(JSON.stringify({ url })),
        send_error: send_error && redactor.text(send_error),
      };
    },
  });
}
