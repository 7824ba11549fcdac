import { worstFirst } from '../../../../shared/catalogue/severities.js';
import { type Evidence, type Finding, isOutstanding } from '../../../../shared/contracts/finding.js';
import { analysisOf, type Report } from '../../../../shared/contracts/report.js';
import { groupBy } from '../../../../shared/support/group.js';
import { plural, truncate } from '../../../../shared/support/text.js';
import { factsOf, sentence, somePlaces } from '../common/statements.js';
import { detailsOf, isResolved, isShownGone, stateOf, VERDICT_NAMES } from '../common/wording.js';
import {
  type Block,
  type Column,
  code,
  exchanges,
  facts,
  heading,
  type Image,
  label,
  line,
  list,
  paragraphs,
  type Row,
  type Section,
  table,
} from './blocks.js';

/** Further places of one flaw keep their evidence and command, without the requests and responses. */
const PLACES_WITH_EXCHANGES = 3;
const MAX_REFERENCES = 10;
const MAX_CELL_LENGTH = 100;

const CHAPTERS = {
  open: { title: 'Vulnerabilities', prefix: 'V' },
  aside: { title: 'Accepted Risks and False Positives', prefix: 'A' },
  resolved: { title: 'Resolved Findings', prefix: 'F' },
} as const;
type ChapterId = keyof typeof CHAPTERS;

const INDEX_COLUMNS: Column[] = [
  { name: 'No.', width: 8, kind: 'link' },
  { name: 'Severity', width: 13, kind: 'severity' },
  { name: 'Finding', width: 32, kind: 'link' },
  { name: 'Where', width: 32, kind: 'code' },
  { name: 'Status', width: 15 },
];

const CONFIDENCE_KEY =
  'Confidence is confirmed where the flaw was shown, likely where there are strong signs, and possible where ' +
  'only a version number points to it.';

/** One flaw, described once, with every place where it was found. */
interface Issue {
  id: string;
  findings: [Finding, ...Finding[]];
}

export type Chapters = Record<ChapterId, Issue[]>;

interface Extras {
  images: ReadonlyMap<string, Image>;
  scores: ReadonlyMap<string, number>;
  failing: ReadonlySet<string>;
  untested: ReadonlySet<string>;
}

export function groupFindings(findings: readonly Finding[]): Chapters {
  const ranked = findings.toSorted(worstFirst);
  const issuesOf = (chapter: ChapterId): Issue[] => {
    const groups = groupBy(
      ranked.filter((finding) => chapterOf(finding) === chapter),
      ({ severity, title, description, remediation }) =>
        [severity, title, description, remediation].join('\0'),
    );
    return [...groups.values()].map((group, index) => ({
      id: `${CHAPTERS[chapter].prefix}${index + 1}`,
      findings: group as Issue['findings'],
    }));
  };
  return { open: issuesOf('open'), aside: issuesOf('aside'), resolved: issuesOf('resolved') };
}

function chapterOf(finding: Finding): ChapterId {
  if (isOutstanding(finding)) return 'open';
  return isResolved(finding) ? 'resolved' : 'aside';
}

export function findingSections(report: Report, chapters: Chapters, images: Extras['images']): Section[] {
  const scores = new Map(analysisOf(report)?.scores.map(({ finding, score }) => [finding, score]));
  const extras = {
    images,
    scores,
    failing: new Set(report.gate?.failing),
    untested: new Set(report.gate?.untested),
  };
  return (Object.keys(CHAPTERS) as ChapterId[]).map((id) => {
    const issues = chapters[id];
    const entries = issues.map((issue): Block => {
      const [{ title, severity }] = issue.findings;
      const blocks = () => blocksOf(issue, extras);
      return { type: 'entry', id: issue.id, title: line(title), severity, isMuted: id !== 'open', blocks };
    });
    const index = [
      table(INDEX_COLUMNS, issues.map(rowOf)),
      ...paragraphs(id === 'open' ? CONFIDENCE_KEY : '', 'note'),
    ];
    return { id, title: CHAPTERS[id].title, blocks: issues.length > 0 ? [...index, ...entries] : [] };
  });
}

function rowOf({ id, findings }: Issue): Row {
  const [{ severity, title, location }] = findings;
  const byState = groupBy(findings, (each) =>
    each.retest ? VERDICT_NAMES[each.retest.verdict] : stateOf(each),
  );
  const states = [...byState].map(([state, { length }]) =>
    byState.size > 1 ? `${state} (${length})` : state,
  );
  const more = findings.length > 1 ? ` and ${plural(findings.length - 1, 'more', 'more')}` : '';
  const where = truncate(location, MAX_CELL_LENGTH) + more;
  return {
    target: id,
    isMuted: !isOutstanding(findings[0]),
    cells: [id, severity, truncate(title, MAX_CELL_LENGTH), where, states.join('; ')],
  };
}

function* blocksOf({ id, findings }: Issue, extras: Extras): Generator<Block> {
  const [first] = findings;
  yield* paragraphs(first.description);
  if (findings.length === 1) {
    yield* [factsAbout(first, extras), ...adviceOf(findings), ...proofOf(first, true, extras)];
    return;
  }

  yield* adviceOf(findings);
  if (
    findings.slice(PLACES_WITH_EXCHANGES).some(({ evidence, retest }) => !retest && evidence.exchanges[0])
  ) {
    const shown = `Requests and responses are shown for the first ${PLACES_WITH_EXCHANGES} places.`;
    yield* paragraphs(`${shown} The JSON report has all of them.`, 'note');
  }
  for (const [index, finding] of findings.entries()) {
    yield heading(`${id}, place ${index + 1} of ${findings.length}`);
    yield factsAbout(finding, extras);
    yield* proofOf(finding, index < PLACES_WITH_EXCHANGES, extras);
  }
}

function adviceOf(findings: Issue['findings']): Block[] {
  const fix = findings.every(isShownGone) ? [] : paragraphs(findings[0].remediation);
  const references = [...new Set(findings.flatMap((finding) => finding.references))];
  return [
    ...(fix.length > 0 ? [label('How to fix'), ...fix] : []),
    ...(references.length > 0 ? [label('References'), list(references.slice(0, MAX_REFERENCES))] : []),
  ];
}

function factsAbout(finding: Finding, { scores, failing, untested }: Extras): Block {
  const { id, location, parameter } = finding;
  const elsewhere = finding.places.filter((place) => place !== location);
  const score = isOutstanding(finding) ? scores.get(id) : undefined;
  const judged = factsOf({
    'Risk score': score !== undefined && `${score.toFixed(1)} of 10`,
    'CI gate': failing.has(id) ? 'Fails the build' : untested.has(id) && 'Leaves the build incomplete',
  });
  return facts(
    [...detailsOf(finding), ...judged],
    factsOf({ Location: location, Parameter: parameter, 'Also at': somePlaces(elsewhere) }),
  );
}

function* proofOf(finding: Finding, withExchanges: boolean, extras: Extras): Generator<Block> {
  const { retest } = finding;
  if (retest) {
    yield* evidenceOf('Before', retest.before, true);
    yield* retest.after
      ? evidenceOf('After', retest.after, true)
      : [label('After'), ...paragraphs(sentence(retest.reason))];
  } else if (isResolved(finding) || finding.change === 'not_retested') {
    yield* evidenceOf(
      'Evidence when it was last seen',
      finding.evidence,
      withExchanges && !isResolved(finding),
    );
  } else {
    yield* evidenceOf('Evidence', finding.evidence, withExchanges);
  }
  yield* attachmentsOf(finding, extras);
}

function evidenceOf(title: string, evidence: Evidence, withExchanges: boolean): Block[] {
  const blocks = [
    ...paragraphs(evidence.summary),
    ...(evidence.command ? [code(evidence.command)] : []),
    ...(withExchanges ? exchanges(evidence.exchanges) : []),
  ];
  return blocks.length > 0 ? [label(title), ...blocks] : [];
}

function* attachmentsOf({ attachments }: Finding, { images }: Extras): Generator<Block> {
  if (attachments.length > 0) yield label('Attachments');
  for (const { id, name, media_type, size, sha256 } of attachments) {
    const image = images.get(id);
    const described = `${name} (${media_type}, ${plural(size, 'byte')}, SHA-256 ${sha256})`;
    yield* image
      ? [{ type: 'image' as const, image, caption: line(name) }]
      : paragraphs(line(described), 'note');
  }
}
