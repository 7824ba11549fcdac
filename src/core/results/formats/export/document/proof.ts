// Where a flaw was found, and what shows it. An author changes none of this.
import {
  type Evidence,
  type Finding,
  isAtLeast,
  isOutstanding,
} from '../../../../shared/contracts/finding.js';
import { plural, truncate } from '../../../../shared/support/text.js';
import { inClientWords } from '../common/client-wording.js';
import { factsOf, PRODUCT, sentence, somePlaces } from '../common/statements.js';
import { detailsOf, isResolved, placeOf } from '../common/wording.js';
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
  paragraphs,
  table,
} from './blocks.js';
import type { Issue } from './causes.js';

/** Further places of one flaw keep their evidence and command, without the requests and responses. */
const PLACES_WITH_EXCHANGES = 3;
const MAX_CELL_LENGTH = 300;

/** Facts that say nothing, since nearly every finding has them. */
const USUAL = new Set(['Status Open', `Source ${PRODUCT}`]);
/** With any other fact, a finding is too particular for a row of a table. */
const ROUTINE = new Set(['Confidence', 'Component', 'Weakness', 'Due', 'Seen', 'Source', 'Id']);

const PLACE_COLUMNS: Column[] = [
  { name: 'Where', width: 48, kind: 'code' },
  { name: 'What was seen', width: 38 },
  { name: 'Id', width: 14, kind: 'code' },
];

export interface ProofSources {
  images: ReadonlyMap<string, Image>;
  scores: ReadonlyMap<string, number>;
  failing: ReadonlySet<string>;
  untested: ReadonlySet<string>;
  hasExchanges: boolean;
}

/** Serious or particular findings each get their facts and proof. The others share a table, and one example. */
export function* placesOf({ id, severity, findings }: Issue, sources: ProofSources): Generator<Block> {
  const isMinor = !isAtLeast(severity, 'medium');
  const listed = new Set(isMinor ? findings.filter((finding) => isRoutine(finding, sources)) : []);
  if (listed.size === 1) listed.clear();
  const [example] = listed;
  if (example) {
    const rows = [...listed].map((finding) =>
      [placeOf(finding), finding.evidence.summary, finding.id].map((cell) => truncate(cell, MAX_CELL_LENGTH)),
    );
    yield* [label('Where it was found'), table(PLACE_COLUMNS, rows)];
    yield* evidenceOf(
      'Evidence for the first',
      { ...example.evidence, summary: '' },
      exchangesFor(example, sources),
    );
  }

  const others = findings.filter((finding) => !listed.has(finding));
  const isCut = others
    .slice(PLACES_WITH_EXCHANGES)
    .some(({ evidence, retest }) => !retest && evidence.exchanges[0]);
  if (isCut && exchangesFor(findings[0], sources) > 0)
    yield* paragraphs(
      `Requests and responses are shown for the first ${PLACES_WITH_EXCHANGES} places.`,
      'note',
    );
  for (const [index, finding] of others.entries()) {
    yield heading(`Finding ${id}, place ${listed.size + index + 1} of ${findings.length}`);
    yield factsAbout(finding, sources);
    yield* proofOf(finding, index < PLACES_WITH_EXCHANGES, sources);
  }
}

function isRoutine(finding: Finding, { failing, untested }: ProofSources): boolean {
  const { id, attachments, confidence } = finding;
  if (attachments.length > 0 || confidence !== 'confirmed' || failing.has(id) || untested.has(id))
    return false;
  return notableDetails(finding).every(([name]) => ROUTINE.has(name));
}

function notableDetails(finding: Finding): ReturnType<typeof detailsOf> {
  const { change_reason: reason, retest } = finding;
  return detailsOf({
    ...finding,
    change_reason: reason && inClientWords(reason),
    retest: retest && { ...retest, reason: inClientWords(retest.reason) },
  }).filter((fact) => !USUAL.has(fact.join(' ')));
}

export function factsAbout(finding: Finding, { scores, failing, untested }: ProofSources): Block {
  const { id, location, parameter } = finding;
  const elsewhere = finding.places.filter((place) => place !== location).sort((a, b) => a.length - b.length);
  const score = isOutstanding(finding) ? scores.get(id) : undefined;
  const judged = factsOf({
    'Risk score': score !== undefined && score > 0 && `${score.toFixed(1)} of 10`,
    'CI gate': failing.has(id) ? 'Fails the build' : untested.has(id) && 'Leaves the build incomplete',
  });
  return facts(
    [...notableDetails(finding), ...judged],
    factsOf({ Location: location, Parameter: parameter, 'Also at': somePlaces(elsewhere) }),
  );
}

export function* proofOf(finding: Finding, isInFull: boolean, sources: ProofSources): Generator<Block> {
  const { retest } = finding;
  const all = sources.hasExchanges ? Infinity : 0;
  if (retest) {
    yield* evidenceOf('Before', retest.before, all);
    yield* retest.after
      ? evidenceOf('After', retest.after, all)
      : [label('After'), ...paragraphs(sentence(inClientWords(retest.reason)))];
  } else {
    const isPast = isResolved(finding) || finding.change === 'not_retested';
    const title = isPast ? 'Evidence when it was last seen' : 'Evidence';
    yield* evidenceOf(title, finding.evidence, isInFull ? exchangesFor(finding, sources) : 0);
  }
  yield* attachmentsOf(finding, sources);
}

/** How many requests and responses it is worth. Its command repeats the proof either way. */
function exchangesFor(finding: Finding, { hasExchanges }: ProofSources): number {
  const { severity, evidence } = finding;
  if (!hasExchanges || isResolved(finding)) return 0;
  if (isAtLeast(severity, 'high')) return Infinity;
  return severity === 'info' && evidence.command ? 0 : 1;
}

function evidenceOf(title: string, evidence: Evidence, maxExchanges: number): Block[] {
  const blocks = [
    // A full stop would seem to be part of an address.
    ...paragraphs(
      /(?:^|\s)[\p{L}\d)-]+$/u.test(evidence.summary) ? sentence(evidence.summary) : evidence.summary,
    ),
    ...(evidence.command ? [code(evidence.command)] : []),
    ...exchanges(evidence.exchanges, maxExchanges),
  ];
  return blocks.length > 0 ? [label(title), ...blocks] : [];
}

function* attachmentsOf({ attachments }: Finding, { images }: ProofSources): Generator<Block> {
  if (attachments.length > 0) yield label('Attachments');
  for (const { id, name, media_type, size, sha256 } of attachments) {
    const image = images.get(id);
    const described = `${name} (${media_type}, ${plural(size, 'byte')}, SHA-256 ${sha256})`;
    yield* image
      ? [{ type: 'image' as const, image, caption: line(name) }]
      : paragraphs(line(described), 'note');
  }
}
