import { sql } from 'kysely';
import { parseScopeRule, RuleSet, ruleOfTarget } from '../../platform/net/rules.js';
import { parseTarget } from '../../platform/net/target.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { controlSchema } from '../../scanner/engine/control.js';
import { isReconSubject } from '../../scanner/engine/domains.js';
import { identityOf } from '../../scanner/engine/identity.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { isGivenFile } from '../../scanner/engine/plan.js';
import { redactorOf } from '../../scanner/engine/plan-gate.js';
import { assetNameAt } from '../../scanner/places/asset-name.js';
import { fingerprintOf } from '../../scanner/places/fingerprint.js';
import { isUrl } from '../../scanner/places/location.js';
import type { EarlierFinding, Reproduction } from '../../scanner/retest/earlier-finding.js';
import { relocation } from '../../scanner/retest/relocate.js';
import { responseIn, statusOf } from '../../scanner/web/classifier/control.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { OWN_SOURCE, reportedFlawSchema } from '../../shared/contracts/finding.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import { groupBy } from '../../shared/support/group.js';
import { pluck } from '../../shared/support/objects.js';
import { counts, IN_INVENTORY, SIGHTINGS_CONSULTED, UNSETTLED } from '../findings/inventory.js';
import { observationsOf } from './report.js';

const SERVED_PATHS = 5;

/** The findings that a scan may test again: those of a retest, or the unsettled ones on its hosts. */
export async function loadEarlierFindings(
  { db, vault }: Store,
  scanId: string,
  plan: Plan,
): Promise<EarlierFinding[]> {
  const query = db
    .selectFrom('findings')
    .select(['id', 'fingerprint', 'check_id', 'host', 'location', 'asset'])
    .where('project_id', '=', plan.project.id)
    .where(IN_INVENTORY)
    .where(
      'id',
      'not in',
      db
        .selectFrom('absences')
        .select('finding_id')
        .where('scan_id', '=', scanId)
        .where('change', '=', 'resolved'),
    )
    .where(
      sql<boolean>`exists (select 1 from sightings where finding_id = findings.id and source = ${OWN_SOURCE})`,
    );
  const candidates = plan.retests ? [] : (await query.where(UNSETTLED).execute()).filter(concernOf(plan));
  await inChunks(plan.retests ?? [], async (ids) =>
    candidates.push(...(await query.where('id', 'in', ids).execute())),
  );

  const identity = redactorOf(plan).text(identityOf(plan));
  const preference = (reproduction: Reproduction): number =>
    [ANONYMOUS, identity].lastIndexOf(reproduction.identity);
  const findings: EarlierFinding[] = [];
  const served = new Map<string | null, Map<string, string[]>>();
  await inChunks(candidates, async (chunk) => {
    const recent = db
      .selectFrom('sightings')
      .select([
        'id',
        'finding_id',
        'scan_id',
        sql<number>`row_number() over (partition by finding_id order by seen_at desc)`.as('age'),
      ])
      .where('finding_id', 'in', pluck(chunk, 'id'))
      .where('source', '=', OWN_SOURCE)
      .where(counts('sightings.scan_id'));
    const rows = await db
      .selectFrom(recent.as('recent'))
      .innerJoin('sighting_places', 'sighting_places.sighting_id', 'recent.id')
      .select(['finding_id', 'scan_id', 'place', 'task', 'input', 'identity', 'shut_status', 'control'])
      .where('age', '<=', SIGHTINGS_CONSULTED)
      .orderBy('age')
      .execute();
    const byFinding = groupBy(rows, ({ finding_id }) => finding_id);
    for (const { scan_id, control, place } of rows) {
      if (scan_id !== null && control === null && isUrl(place) && !served.has(scan_id))
        served.set(scan_id, await servedPathsOf(db, scan_id));
    }
    const latest = await db
      .selectFrom(recent.as('recent'))
      .innerJoin('sightings', 'sightings.id', 'recent.id')
      .select(['recent.finding_id', 'flaw'])
      .where('age', '=', 1)
      .execute();
    const flaws = new Map(latest.map(({ finding_id, flaw }) => [finding_id, flaw]));

    for (const { id, fingerprint, check_id: check, asset } of chunk) {
      const all = (byFinding.get(id) ?? []).flatMap(
        ({ place, task, input, identity: who, shut_status, control, scan_id }): Reproduction[] => {
          if (task === null || input === null) return [];
          const moved = relocation(place, asset, plan);
          const parsed: unknown = JSON.parse(vault.open(input));
          return [
            {
              place: String(moved(place)),
              task,
              input: moved(parsed),
              identity: who ?? ANONYMOUS,
              errorStatus: shut_status,
              servedPaths: (isUrl(place) && served.get(scan_id)?.get(new URL(place).origin)) || [],
              control: control === null ? undefined : controlSchema.parse(JSON.parse(control)),
            },
          ];
        },
      );
      const places = [...groupBy(all, ({ place }) => place).values()].slice(0, LIMITS.placesPerFinding);
      const [first, ...rest] = places.flatMap(
        (alike) => alike.toSorted((a, b) => preference(b) - preference(a))[0] ?? [],
      );
      if (!first) continue;
      const { location, parameter, route, evidence } = reportedFlawSchema.parse(
        JSON.parse(flaws.get(id) ?? ''),
      );
      const [, shown] = evidence.exchanges;
      for (const reproduction of [first, ...rest])
        reproduction.controlResponse =
          shown && isUrl(reproduction.place) ? responseIn(shown, new URL(reproduction.place)) : undefined;
      findings.push({
        id,
        fingerprint,
        check,
        parameter,
        route,
        isOfOrigin:
          isUrl(location) && fingerprintOf(check, new URL(location).origin, parameter, asset) === fingerprint,
        showedOnRedirect: evidence.exchanges.some(
          (exchange) => Math.floor((statusOf(exchange) ?? 0) / 100) === 3,
        ),
        reproductions: [first, ...rest],
      });
    }
  });
  return findings;
}

/** By origin, the shortest paths of pages that a scan was served. */
async function servedPathsOf(db: Database, scanId: string): Promise<Map<string, string[]>> {
  const pages = (await observationsOf(db, scanId, 'url'))
    .filter(
      ({ method, status, content_type }) =>
        method === 'GET' && status === 200 && /html|json/.test(content_type ?? ''),
    )
    .flatMap(({ url }) => (URL.canParse(url) && !url.includes('?') ? new URL(url) : []))
    .sort((a, b) => a.pathname.length - b.pathname.length);
  const byOrigin = [...groupBy(pages, ({ origin }) => origin)];
  return new Map(
    byOrigin.map(([origin, urls]) => [origin, urls.slice(0, SERVED_PATHS).map(({ pathname }) => pathname)]),
  );
}

/** A rough filter, since a redirect may yet add to the scope. A finding of another asset, or of none, has another fingerprint. */
function concernOf(
  plan: Plan,
): (finding: { host: string | null; location: string; asset: string | null }) => boolean {
  const rules = new RuleSet([
    ...plan.targets.map(parseTarget).map(ruleOfTarget),
    ...plan.widenedBy.map(parseScopeRule),
  ]);
  return ({ host, location, asset }) => {
    if (asset !== null) return asset.replace(/:\d+$/, '') === plan.asset?.name;
    if (isGivenFile(location, plan)) return true;
    if (host === null || assetNameAt(location, plan.asset) !== null) return false;
    if (host === location && isReconSubject(host, plan)) return true;
    return [host, host.replace(/^www\./, '')].some((name) => rules.forHost(name).length > 0);
  };
}
