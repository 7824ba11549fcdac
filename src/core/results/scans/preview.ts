import { formatCallback } from '../../platform/callbacks/address.js';
import { describeModel } from '../../platform/external/language-model.js';
import { countHosts, parseTarget } from '../../platform/net/target.js';
import { identityOf } from '../../scanner/engine/identity.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { subjectsOf } from '../../scanner/engine/plan.js';
import { redactorOf } from '../../scanner/engine/plan-gate.js';
import { COMMON_PORTS } from '../../scanner/protocols/common-ports.js';
import type { ScanPreview } from '../../shared/contracts/api/index.js';

/** What a scan would do. Of the user's headers, only the names. */
export function previewOf(plan: Plan): ScanPreview {
  const targets = plan.targets.map(parseTarget);
  const sweepsHosts = targets.some(
    ({ kind }) => kind === 'host' || kind === 'range' || (kind === 'url' && plan.sweepsUrlHosts),
  );
  return redactorOf(plan).value({
    dry_run: true,
    project: plan.project.name,
    targets: subjectsOf(plan),
    hosts: Number(countHosts(targets)),
    steps: plan.steps,
    ports: plan.ports ?? (sweepsHosts ? `the ${COMMON_PORTS.length} common ports` : null),
    scope: plan.widenedBy,
    exclude: plan.exclude,
    allow: plan.rules.allow,
    hours: plan.rules.hours,
    headers: [
      ...new Set(
        [...plan.headerGrants, ...plan.identities].flatMap(({ headers }) => headers.map(({ name }) => name)),
      ),
    ],
    identities: plan.identities.map((identity) => identityOf(plan, identity)),
    rate: plan.rates.rate,
    concurrency: plan.concurrency,
    skip_checks: plan.skippedChecks,
    max_time: plan.maxTimeSeconds,
    depth: plan.depth,
    forms: plan.submitsForms,
    submit: plan.submit,
    allow_writes: plan.allowsWrites,
    callback: plan.callback && formatCallback(plan.callback),
    asset: plan.asset?.name ?? null,
    wait: plan.waitSeconds,
    model: plan.languageModel && plan.languageModel !== 'off' ? describeModel(plan.languageModel) : null,
    notices: plan.notices,
  });
}
