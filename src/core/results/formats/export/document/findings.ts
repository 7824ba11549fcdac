import { OPTIONAL_SECTIONS } from '../../../../shared/catalogue/report-sections.js';
import { formatNumber } from '../../../../shared/catalogue/units.js';
import { type Finding, isOutstanding } from '../../../../shared/contracts/finding.js';
import { groupBy } from '../../../../shared/support/group.js';
import { plural, truncate } from '../../../../shared/support/text.js';
import { sentence } from '../common/statements.js';
import { isShownGone, stateOf, VERDICT_NAMES } from '../common/wording.js';
import {
  type Block,
  type Column,
  code,
  label,
  line,
  list,
  type NumberedItem,
  paragraphs,
  type Section,
  table,
} from './blocks.js';
import { type Cause, type Chapters, findingsOf, type Issue } from './causes.js';
import { factsAbout, type ProofSources, placesOf, proofOf } from './proof.js';

const MAX_REFERENCES = 10;
const MAX_CELL_LENGTH = 100;

const GROUPING =
  'Findings that one change would end share a number. The most serious come first, and each has its evidence.';

interface Sources extends ProofSources {
  /** What a language model said of each fix, by the id of its findings. */
  reasons: ReadonlyMap<string, string>;
}

export function findingSections({ causes, accepted, resolved }: Chapters, sources: Sources): Section[] {
  const closed = (id: 'accepted' | 'resolved', issues: Issue[]): Section => ({
    id,
    title: OPTIONAL_SECTIONS[id],
    blocks: [
      ...indexOf(issues.map((issue) => ({ issue }))),
      ...issues.map((issue) => entryOf(issue, sources)),
    ],
  });
  const index = indexOf(causes.flatMap(({ action, issues }) => issues.map((issue) => ({ issue, action }))));
  const blocks = [
    ...paragraphs(causes.some(({ issues }) => issues.length > 1) ? GROUPING : ''),
    ...index,
    ...causes.map((cause) => entryOfCause(cause, sources)),
  ];
  return [
    { id: 'findings', title: 'Findings', startsPage: true, blocks },
    closed('accepted', accepted),
    closed('resolved', resolved),
  ];
}

/** The last column gives the status where one is not simply open, and otherwise the fix. */
function indexOf(entries: { issue: Issue; action?: string }[]): Block[] {
  if (entries.length === 0) return [];
  const isAllOpen = entries.every(({ issue }) => statesOf(issue) === 'Open');
  const columns: Column[] = [
    { name: 'No.', width: 8, kind: 'link' },
    { name: 'Severity', width: 13, kind: 'severity' },
    { name: 'Finding', width: 38, kind: 'link' },
    { name: 'Count', width: 8 },
    { name: isAllOpen ? 'Fix' : 'Status', width: 33 },
  ];
  const rows = entries.map(({ issue, action }) => ({
    target: issue.id,
    isMuted: !isOutstanding(issue.findings[0]),
    cells: [
      issue.id,
      issue.severity,
      truncate(issue.title, MAX_CELL_LENGTH),
      formatNumber(issue.findings.length),
      isAllOpen ? (action ?? 'See the finding') : statesOf(issue),
    ],
  }));
  return [table(columns, rows)];
}

function statesOf({ findings }: Issue): string {
  const byState = groupBy(findings, (each) =>
    each.retest ? VERDICT_NAMES[each.retest.verdict] : stateOf(each),
  );
  return [...byState]
    .map(([state, { length }]) => (byState.size > 1 ? `${state} (${length})` : state))
    .join('; ');
}

function entryOfCause(cause: Cause, sources: Sources): NumberedItem {
  const { id, action = '', fix, issues } = cause;
  const [worst] = issues;
  const written = sources.reasons.get(worst.findings[0].id);
  if (issues.length === 1) return entryOf(worst, sources, () => [...paragraphs(written), ...stepsOf(cause)]);

  const blocks = (): Block[] => {
    const steps = stepsOf(cause);
    const reason = written ?? (fix?.reason === worst.findings[0].description ? undefined : fix?.reason);
    const ends = `This change ends the ${plural(findingsOf(cause).length, 'finding')} below.`;
    return [
      ...paragraphs(reason ? `${sentence(reason)} ${ends}` : ends),
      ...(steps.length > 0 ? [label('How to fix'), ...steps] : []),
      ...issues.map((issue) => entryOf(issue, sources)),
    ];
  };
  return { type: 'entry', id, title: line(action), severity: worst.severity, isMuted: false, blocks };
}

/** A step is a sentence, or a line of the code that the sentence before it announces. */
function stepsOf({ fix, isSpread }: Cause): Block[] {
  const runs: { isCode: boolean; lines: string[] }[] = [];
  for (const step of fix?.steps ?? []) {
    const [isCode, last] = [!/[.:]$/.test(step), runs.at(-1)];
    if (last?.isCode === isCode) last.lines.push(step);
    else runs.push({ isCode, lines: [step] });
  }
  const where = isSpread && runs.length > 0 && fix?.place ? `These steps are for ${fix.place}.` : '';
  return [
    ...paragraphs(where, 'note'),
    ...runs.map(({ isCode, lines }) => (isCode ? code(lines.join('\n')) : list(lines))),
  ];
}

function entryOf(issue: Issue, sources: Sources, steps = (): Block[] => []): NumberedItem {
  const { id, title, severity, findings } = issue;
  const [first] = findings;
  function* blocks(): Generator<Block> {
    yield* paragraphs(issue.description);
    if (findings.length === 1) yield factsAbout(first, sources);
    const fix = findings.every(isShownGone) ? [] : [...paragraphs(issue.advice), ...steps()];
    if (fix.length > 0) yield* [label('How to fix'), ...fix];
    yield* findings.length === 1 ? proofOf(first, true, sources) : placesOf(issue, sources);
    yield* referencesOf(findings);
  }
  return { type: 'entry', id, title: line(title), severity, isMuted: !isOutstanding(first), blocks };
}

function referencesOf(findings: readonly Finding[]): Block[] {
  const references = [...new Set(findings.flatMap((finding) => finding.references))];
  return references.length > 0 ? [label('References'), list(references.slice(0, MAX_REFERENCES))] : [];
}
