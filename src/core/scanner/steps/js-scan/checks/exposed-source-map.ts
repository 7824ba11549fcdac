import type { Evidence } from '../../../../shared/contracts/finding.js';
import { listSome, plural } from '../../../../shared/support/text.js';
import type { Check } from '../../../engine/check.js';
import type { SourceMap } from '../source-map.js';

export interface ServedMap {
  map: SourceMap;
  location: string;
  evidence(summary: string, excerpt: string): Evidence;
}

export const exposedSourceMap: Check<ServedMap> = {
  id: 'js-source-map',
  title: 'Source map is public',
  description:
    'A source map gives the original names and layout of a script, and often its whole source with the comments.',
  severity: 'low',
  cwe: [540],
  remediation: 'Leave source maps out of what is deployed, or serve them only to your developers.',
  topics: ['source', 'exposure'],
  fix: { action: 'Stop publishing source maps' },

  judge({ map: { sources, isCut }, location, evidence }) {
    const withText = sources.filter(({ content }) => content !== undefined);
    const summary = isCut
      ? 'The response starts as a source map, and is too large to read.'
      : `The source map names ${plural(sources.length, 'file')} and holds the text of ${withText.length}.`;
    const paths = sources.map(({ path }) => path);
    return [
      {
        location,
        severity: isCut || withText.some(({ isThirdParty }) => !isThirdParty) ? 'low' : 'info',
        evidence: evidence(summary, isCut ? '"version": 3' : `sources: ${listSome(paths, 8)}`),
      },
    ];
  },
};
