import type { Detection } from '../../../engine/check.js';
import type { Flow } from '../find/flows.js';
import type { Script } from '../script.js';

/** A flow was read from the code and never run, so it is no more than likely. */
export function detectionOf({ source, sink, from, to }: Flow, script: Script, remark = ''): Detection {
  const { location, belongsTo } = script.provenance;
  const summary = `${source} (${script.describe(from.start)}) flows into ${sink} (${script.describe(to.start)}).`;
  const excerpt = `source: ${script.quote(from.start, from.end, 200)}\nsink:   ${script.quote(to.start, to.end, 400)}`;
  return {
    location,
    cause: belongsTo,
    parameter: `${source} → ${sink}`,
    confidence: 'likely',
    evidence: script.evidence(`${summary} ${remark}`.trim(), excerpt),
  };
}
