import type { Unit } from '../../engine/step.js';
import { library } from '../../intel/software.js';
import { reportKnownFlaws } from '../../known-flaws/match.js';
import type { Script } from './script.js';

/** Lists a script's libraries, and reports what is known of them as findings of its site. */
export async function matchLibraries(script: Script, unit: Unit): Promise<void> {
  const { site, provenance } = script;
  const foundOn = provenance.response?.url.href ?? null;
  for (const { name, version, proof, at } of script.analysis.libraries) {
    unit.observe({
      kind: 'technology',
      data: { place: site, name, version, category: 'library', found_on: foundOn, proof },
    });
    if (!unit.plan.steps.includes('js_scan')) continue;
    await reportKnownFlaws(
      {
        software: library(name, version),
        location: provenance.location,
        cause: site,
        saying: `${name} ${version} names itself in ${script.describe(at)}.`,
        evidence: (summary) => script.evidence(summary, proof),
      },
      unit,
    );
  }
}
