import { describeModel } from '../analysis/narrative/language-model.js';
import type { ScanPreview } from '../contracts/api/index.js';
import type { Plan } from '../engine/plan.js';
import { redactorOf } from '../engine/plan-gate.js';
import { countHosts, parseTarget } from '../net/target.js';
import { COMMON_PORTS } from '../steps/port-scan/common-ports.js';
import { subjectsOf } from './plan-apps.js';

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
    headers: [...new Set(plan.headerGrants.flatMap(({ headers }) => headers.map(({ name }) => name)))],
    rate: plan.rates.rate,
    max_time: plan.maxTimeSeconds,
    depth: plan.depth,
    forms: plan.submitsForms,
    submit: plan.submit,
    allow_writes: plan.allowsWrites,
    asset: plan.asset?.name ?? null,
    wait: plan.waitSeconds,
    model: plan.languageModel && plan.languageModel !== 'off' ? describeModel(plan.languageModel) : null,
    notices: plan.notices,
  });
}
