import { type Actor, folderOwner } from '../../access/accounts/actor.js';
import { chooseProject } from '../../access/projects/access.js';
import { listAuthorizations } from '../../access/projects/authorizations.js';
import { basicAuthorization, parseHeader } from '../../platform/net/credentials.js';
import { parseResolver } from '../../platform/net/dns.js';
import { formatPorts, parsePorts } from '../../platform/net/ports.js';
import { PRINTER_PORTS } from '../../platform/net/printer-ports.js';
import { parseScopeRule } from '../../platform/net/rules.js';
import { assertHostLimit, formatTarget, parseTarget, type Target } from '../../platform/net/target.js';
import { readSettings } from '../../platform/settings/settings.js';
import type { Database } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { runsStep } from '../../scanner/engine/plan.js';
import { assetOf } from '../../scanner/places/asset-name.js';
import { stepsOf, supportingSteps } from '../../scanner/steps/registry.js';
import { SCAN_DEFAULTS } from '../../shared/catalogue/limits.js';
import { lineOf, MESSAGES } from '../../shared/catalogue/messages.js';
import { scanRequestSchema } from '../../shared/contracts/request.js';
import { ParapetError } from '../../shared/support/errors.js';
import { validate } from '../../shared/support/validate.js';
import { parseCheckIds } from './check-ids.js';
import { chooseSteps } from './choose-steps.js';
import { confine } from './confine.js';
import { withListedNames, withTargetsOfList } from './listed-names.js';
import { planAccess } from './plan-access.js';
import {
  assertAppsCanBeScanned,
  assertNoAppPaths,
  type RequestWithApps,
  stepRequestFor,
} from './plan-apps.js';
import { planCallback } from './plan-callback.js';
import { withLanguageModel } from './plan-model.js';
import { planSources } from './plan-sources.js';
import { planTemplates, templateIdsOf } from './plan-templates.js';
import { assertTierUsesSettings } from './plan-tier.js';
import { noticesOfNoForms, planWrites } from './plan-writes.js';
import { assertAllowed, assertExclusionsAreMeant, assertNotRestricted } from './refuse-early.js';
import { tierFor } from './requester.js';

const FILE_READERS = [
  ['wordlist', '--wordlist', 'content_discovery'],
  ['templates', '--templates', 'vuln_scan'],
  ['scriptFiles', '--js-file', 'js_scan'],
  ['apiDescriptions', '--openapi', 'api_endpoint_discovery'],
] as const;

/** Checks a request and makes every choice in it. It sends nothing and stores no scan. */
export async function planScan(
  db: Database,
  { apps = [], hasStoredCredentials = false, ...input }: RequestWithApps,
  actor: Actor = folderOwner(),
  isPractice = false,
): Promise<Plan> {
  const request = withTargetsOfList(validate(scanRequestSchema, input, 'scan options'));
  assertNoAppPaths(request.targets);
  const targets = parseTargets(request.targets, apps.length > 0);
  const texts = [...new Set(targets.map(formatTarget))];
  const project = await chooseProject(db, actor, request.project, 'change');
  const tier = await tierFor(db, actor, { isPractice, project });
  const { steps, asksForPorts, asksForRecon } = chooseSteps(
    stepRequestFor(request, apps, tier),
    targets,
    tier,
  );
  assertAppsCanBeScanned(apps, steps);
  assertTierUsesSettings(request, [...steps, ...supportingSteps(steps)], tier);
  const { scope = [], exclude = [] } = request;
  for (const entry of scope) parseScopeRule(entry);
  assertExclusionsAreMeant(exclude, targets);

  const { allow_restricted: allowRestricted, default_scan_depth } = await readSettings(db);
  assertAllowed(targets, project);
  assertNotRestricted(targets, allowRestricted);
  const draft: Plan = {
    project: { id: project.id, name: project.name },
    targets: texts,
    subdomains: [],
    asksForRecon,
    createdBy: actor.id,
    hasStoredCredentials,
    isPractice,
    steps,
    supportingSteps: supportingSteps(steps),
    ports: request.ports === undefined ? null : formatPorts(parsePorts(request.ports)),
    sweepsUrlHosts: asksForPorts,
    widenedBy: scope,
    exclude,
    rules: project.rules,
    allowRestricted,
    reach: null,
    authorized: (await listAuthorizations(db, project.id)).map(({ subject }) => subject),
    headerGrants: grantsOf(request.headers ?? [], targets, texts),
    rates: {
      rate: request.rate ?? null,
      connectRate: request.connect_rate ?? null,
      globalRate: request.global_rate ?? null,
    },
    concurrency: request.concurrency ?? null,
    skippedChecks: [],
    maxTimeSeconds: request.max_time ?? null,
    timeoutSeconds: request.timeout ?? SCAN_DEFAULTS.timeoutSeconds,
    depth: request.depth ?? default_scan_depth,
    maxPages: request.max_pages ?? SCAN_DEFAULTS.maxPages,
    ...planWrites(request),
    wordlist: request.wordlist ?? null,
    templates: request.templates ?? [],
    communityTemplates: 'none',
    scriptFiles: request.js_files ?? [],
    apiDescriptions: request.openapi ?? [],
    apiParts: [],
    apiValues: request.api_values ?? {},
    apps: [...apps],
    github:
      request.github_token && steps.includes('github_recon')
        ? { token: request.github_token, owner: actor.id }
        : null,
    ...(await planAccess(request, targets)),
    callback: await planCallback(db, request, actor),
    languageModel: request.narrative === false ? 'off' : null,
    sources: await planSources(db),
    resolver: request.resolver === undefined ? null : parseResolver(request.resolver),
    asset: request.asset === undefined ? null : assetOf(request.asset, targets),
    isEphemeral: request.ephemeral ?? false,
    keepsResponses: request.har ?? false,
    waitSeconds: request.wait ?? null,
    isOffline: request.offline ?? false,
    retests: null,
    notices: noticesOfReach(targets, asksForPorts, request.headers ?? []),
  };
  const plan = withListedNames(draft, request.subdomains ?? []);
  const templateIds = request.skip_checks?.length ? await templateIdsOf(db, draft) : [];
  plan.skippedChecks = parseCheckIds(request.skip_checks ?? [], templateIds);
  await planTemplates(db, plan, request.all_templates ?? false);
  if (plan.identities.length > 1 && !steps.includes('api_security'))
    plan.notices.push(
      'Only the first identity is used, since api_security, which tests access control, was not chosen.',
    );
  if (plan.proxy)
    plan.notices.push('HTTP goes through the proxy. Port scans and TLS analyses connect directly.');
  plan.notices.push(...noticesOfNoForms(request), ...dropUnusedFiles(plan));
  plan.notices.push(...stepsOf(plan).flatMap((step) => step.vet?.(plan) ?? []));
  return withLanguageModel(db, await confine(db, plan, actor));
}

/** Where a scan goes further than the user may expect, perhaps through a settings file. */
function noticesOfReach(
  targets: readonly Target[],
  asksForPorts: boolean,
  headers: readonly string[],
): string[] {
  const has = (...kinds: Target['kind'][]): boolean => targets.some(({ kind }) => kinds.includes(kind));
  const notices = [];
  if (asksForPorts && has('url'))
    notices.push("A port scan was chosen, which puts each URL's whole host in scope.");
  if (targets.some((target) => target.kind === 'url' && PRINTER_PORTS.has(target.port ?? 0)))
    notices.push(
      'A URL names a printer port, which is taken for a web server. A printer would print the requests.',
    );
  if (headers.length > 0 && has('host', 'range')) {
    notices.push(
      'Your headers go to every web service of the hosts named, over plain HTTP too. Name a URL to narrow that.',
    );
  }
  return notices;
}

/** A file that no step will read is not stored, and the user is told that it had no effect. */
function dropUnusedFiles(plan: Plan): string[] {
  const notices = [];
  for (const [field, flag, step] of FILE_READERS) {
    const files = plan[field];
    const isRead = runsStep(plan, step) || (field === 'templates' && runsStep(plan, 'ssl_analysis'));
    if (isRead || files === null || (Array.isArray(files) && files.length === 0)) continue;
    notices.push(`${flag} has no effect, since ${step} was not chosen.`);
    Object.assign(plan, { [field]: Array.isArray(files) ? [] : null });
  }
  return notices;
}

function parseTargets(texts: readonly string[], hasApps: boolean): Target[] {
  const targets = texts.filter((text) => text.trim() !== '').map(parseTarget);
  if (targets.length === 0 && !hasApps) throw new ParapetError(lineOf(MESSAGES.noTarget));
  assertHostLimit(targets);
  return targets;
}

function grantsOf(
  headerTexts: readonly string[],
  targets: readonly Target[],
  texts: string[],
): Plan['headerGrants'] {
  const headers = headerTexts.map(parseHeader);
  const grants = headers.length > 0 ? [{ targets: texts, headers }] : [];
  if (headers.some(({ name }) => name.toLowerCase() === 'authorization')) return grants;

  for (const target of targets) {
    if (target.kind !== 'url' || target.userinfo === null) continue;
    grants.push({ targets: [formatTarget(target)], headers: [basicAuthorization(target.userinfo)] });
  }
  return grants;
}
