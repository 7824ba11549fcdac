import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import { SEVERITIES } from '../../../shared/contracts/finding.js';
import { parseJson } from '../../../shared/readers/parse-json.js';
import { printable } from '../../../shared/support/text.js';
import { type Brief, CVE_ID } from './brief.js';

const MAX_SUMMARY_LENGTH = 1500;
const MAX_DESCRIPTION_LENGTH = 700;

/** The schema has no bounds, because Anthropic's API rejects them. */
const narrativeSchema = z.strictObject({
  executive_summary: z.string(),
  recommendations: z.array(z.strictObject({ rank: z.number(), description: z.string() })),
});
export type Narrative = z.infer<typeof narrativeSchema>;

export function narrativeJsonSchema(): object {
  const { $schema: _, ...schema } = z.toJSONSchema(narrativeSchema);
  return schema;
}

const LINK_OR_MARKUP =
  /:\/\/|\bwww\.|\w@\w|\w\.(?:com|org|io|co|ru|cn|info|biz|xyz|dev|app|example|invalid)\b|(?<!asp)\.net\b|\b\d{1,3}(?:\.\d{1,3}){3}\b|<\/?[a-z!]|\]\(|```|\[withheld\]/i;
const STATED_SCORE =
  /(\d+(?:\.\d+)?) ?(?:\/ ?|out of )(?:10|ten)\b|\b(?:score|rating|rated|scored?s?)(?: (?:of|is|at|was|to|now))*:? (\d+(?:\.\d+)?)/gi;
const STATED_LEVEL =
  /\b(?:overall risk|risk (?:level|rating)|the risk)(?: (?:level|rating|is|of|remains|rated|as|now|only|very))+:? (critical|high|medium|moderate|low|minimal|negligible|none)\b/gi;
const NUMBER_WORDS = 'no one two three four five six seven eight nine ten'.split(' ');
const STATED_COUNT = new RegExp(
  String.raw`\b(\d+|${NUMBER_WORDS.join('|')}) (${SEVERITIES.join('|')})(?:[ -](?:severity|risk))? (?:finding|vulnerabilit|issue|flaw|weakness)`,
  'gi',
);
const ALL_CLEAR = [
  /\bno (?:\w+ )?(?:vulnerabilit\w+|findings?|issues?|flaws?|weakness\w*|risks?) (?:\w+ ){0,2}(?:found|detected|identified|exists?|remains?)/i,
  // A stated aim, as in "to ensure that the site is secure", is not such a claim.
  /(?<!(?:sure|ensuring|until|so)(?: \w+){0,3} )\b(?:system|site|website|application|server|target|everything)s? (?:is|are) (?:\w+ly )?(?:secure|safe|clean)\b/i,
  /\bno (?:further )?action is (?:needed|required)|\bfalse positives?\b|\b(?:can|may) (?:safely )?be (?:safely )?ignored/i,
];
/** Flaws that prose has no reason to name unless they were found. Others, such as XSS, explain why a header matters. */
const GRAVE_FLAWS = [
  /\bSQL ?i(?:njection)?\b/i,
  /\bcommand injection\b/i,
  /\btemplate injection\b/i,
  /\b(?:path|directory) traversal\b/i,
  /\bSSRF\b|server-side request forgery/i,
  /\bXXE\b|XML external entit/i,
  /\bdeseriali[sz]ation\b/i,
  /\bbuffer overflow\b/i,
];

/** Reads a model's answer, and throws unless it keeps to the brief. Its text is never quoted. */
export function vetNarrative(answer: string, brief: Brief): Narrative {
  // Local models put their reasoning before the object, or a code fence around it.
  const text = answer.split('</think>').at(-1) ?? '';
  const json = parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  if (json === undefined) throw rejected('is not JSON');
  const { data } = narrativeSchema.safeParse(json);
  if (!data) throw rejected('does not have the fields that were asked for');

  const summary = plainText(data.executive_summary, MAX_SUMMARY_LENGTH);
  const recommendations = data.recommendations.map(({ rank, description }) => ({
    rank,
    description: plainText(description, MAX_DESCRIPTION_LENGTH),
  }));
  const unanswered = new Set(brief.recommendations.map(({ rank }) => rank));
  if (!recommendations.every(({ rank }) => unanswered.delete(rank))) throw rejected('adds a recommendation');

  const whole = [summary, ...recommendations.map(({ description }) => description)].join('\n');
  const fault = faultOfText(whole, brief) ?? faultOfSummary(summary, brief);
  if (fault) throw rejected(fault);
  return { executive_summary: summary, recommendations };
}

function plainText(text: string, maxLength: number): string {
  // Normalises the text, so that look-alike characters cannot evade the patterns.
  const line = text.normalize('NFKC').replace(/\s+/g, ' ').replaceAll('**', '').trim();
  if (line === '' || line.length > maxLength) throw rejected('has a text that is empty or too long');
  if (printable(line) !== line || /\p{Cf}/u.test(line)) throw rejected('holds control characters');
  return line.replace(/[\u2010\u2011]/g, '-');
}

function faultOfText(text: string, brief: Brief): string | undefined {
  const told = JSON.stringify(brief).toUpperCase();
  const toldCves = new Set(told.match(CVE_ID));
  if (LINK_OR_MARKUP.test(text)) return 'holds a link, an address or markup';
  if (text.match(CVE_ID)?.some((id) => !toldCves.has(id.toUpperCase())))
    return 'names a CVE that was not found';
  // A model may know what kind of flaw a CVE is.
  const isInvented = (flaw: RegExp): boolean => flaw.test(text) && !flaw.test(told);
  if (toldCves.size === 0 && GRAVE_FLAWS.some(isInvented)) return 'names a flaw that was not found';
  const scores = [...text.matchAll(STATED_SCORE)].map(([, outOfTen, named]) => Number(outOfTen ?? named));
  if (scores.some((score) => score !== brief.score)) return 'states another score';
  return ALL_CLEAR.some((claim) => claim.test(text)) ? 'plays the findings down' : undefined;
}

function faultOfSummary(summary: string, { risk_level, counts }: Brief): string | undefined {
  for (const [, level = ''] of summary.toUpperCase().matchAll(STATED_LEVEL)) {
    if (level.replace('MODERATE', 'MEDIUM') !== risk_level) return 'states another risk level';
  }
  for (const [, number = '', name] of summary.toLowerCase().matchAll(STATED_COUNT)) {
    const stated = NUMBER_WORDS.includes(number) ? NUMBER_WORDS.indexOf(number) : Number(number);
    if (SEVERITIES.some((severity) => severity === name && counts[severity] !== stated)) {
      return 'states another count of findings';
    }
  }
  return undefined;
}

export function rejected(fault: string): ExternalError {
  return new ExternalError(`The language model's answer ${fault}`);
}
