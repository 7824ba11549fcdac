import type { Check } from '../../../engine/check.js';
import { SAFE_SINKS } from '../../../fixes/shared.js';
import type { Script } from '../script.js';
import { detectionOf } from './flow-detection.js';

const STILL_ENCODED = 'The script does not decode it, and current browsers percent-encode < and " in a URL.';

export const unsafeSink: Check<Script> = {
  id: 'js-unsafe-sink',
  title: 'Script treats untrusted input as markup or code',
  description:
    'A script takes text from the URL, the window name or a message, and inserts it as HTML or runs it. ' +
    'A crafted link or another site can then run code in the page (DOM-based cross-site scripting).',
  severity: 'high',
  cwe: [79],
  remediation:
    'Insert the value with textContent, or pass it through an HTML sanitiser. Never evaluate it. In a message ' +
    'handler, check event.origin first.',
  topics: ['application'],
  fix: SAFE_SINKS,

  judge(script) {
    const flows = script.analysis.flows.filter(({ kind }) => kind !== 'navigation');
    // The first of two flows with the same ends gives the finding, so the worse comes first.
    return flows
      .toSorted((a, b) => Number(b.isDecoded) - Number(a.isDecoded))
      .map((flow) =>
        flow.kind === 'markup' && !flow.isDecoded
          ? { ...detectionOf(flow, script, STILL_ENCODED), severity: 'low' }
          : detectionOf(flow, script),
      );
  },
};
