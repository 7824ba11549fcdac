import { describeModel } from '../core/analysis/narrative/language-model.js';
import type { ReportFormat } from '../core/catalogue/formats.js';
import type { Plan } from '../core/engine/plan.js';
import { redactorOf } from '../core/engine/plan-gate.js';
import { toJson, toJsonLine } from '../core/formats/export/json.js';
import { countHosts, parseTarget } from '../core/net/target.js';
import { COMMON_PORTS } from '../core/steps/port-scan/common-ports.js';
import { printable } from '../core/support/text.js';
import { print } from './terminal.js';

/** Shows what a scan would do. Of the user's headers, only the names. */
export function printPlan(plan: Plan, format: ReportFormat): Promise<void> {
  const targets = plan.targets.map(parseTarget);
  const sweepsHosts = targets.some(
    ({ kind }) => kind === 'host' || kind === 'range' || (kind === 'url' && plan.sweepsUrlHosts),
  );
  const shown = redactorOf(plan).value({
    dry_run: true,
    project: plan.project.name,
    targets: plan.targets,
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
    asset: plan.asset?.name ?? null,
    wait: plan.waitSeconds,
    model: plan.languageModel && plan.languageModel !== 'off' ? describeModel(plan.languageModel) : null,
    notices: plan.notices,
  });
  if (format === 'json' || format === 'jsonl') return print((format === 'json' ? toJson : toJsonLine)(shown));

  const lines = Object.entries(shown).flatMap(([name, value]) =>
    [value]
      .flat()
      .flatMap((item, index) =>
        item === null || item === true ? [] : `${(index ? '' : name).padEnd(10)}${printable(String(item))}\n`,
      ),
  );
  return print(`Dry run: nothing was sent.\n${lines.join('')}`);
}
