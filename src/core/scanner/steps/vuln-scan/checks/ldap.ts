import { isMadeUp, newMarker } from '../../../web/pages/marker.js';
import { type InputCheck, type Probe, type Proof, showing } from '../../../web/probing/probe.js';
import { isAlike } from '../../../web/probing/words.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { isAccepted, mapPair, proveByPairs } from './conditions.js';
import type { Pair } from './differential.js';
import { effectOfQuotes } from './quotes.js';

const NAMES_AN_ENTRY = /user|login|account|member|employee|ldap|^(?:uid|[cds]n|ou|group|e?mail)$/i;
const FILTER_ERROR =
  /bad search filter|invalid ?search ?filter|search filter is invalid|LDAP[\w .:-]{0,40}(?:invalid ?filter|filter (?:compile )?error)|ldap\.FILTER_ERROR/i;

export const ldapInjection: InputCheck = {
  id: 'ldap-injection',
  title: 'LDAP injection',
  description:
    'This input becomes part of an LDAP search filter, so an attacker can list the directory, or get past a check that it makes.',
  severity: 'high',
  cwe: [90],
  remediation:
    'Escape the value for a filter as RFC 4515 says, with the function that the LDAP library has for it, or build the filter from objects.',
  topics: ['application'],
  fix: {
    action: 'Escape the values in LDAP filters',
    advice: {
      php: "wrap each value in ldap_escape($value, '', LDAP_ESCAPE_FILTER).",
      python: 'wrap each value in escape_filter_chars(), which both python-ldap and ldap3 have.',
      spring: 'build the filter with LdapQueryBuilder.query().where("uid").is(name).',
      java: 'write {0} in the filter, and pass the value in the array that DirContext.search() takes.',
      node: "build the filter from objects: new EqualityFilter({ attribute: 'uid', value }).",
      ruby: "use Net::LDAP::Filter.equals('uid', name), which escapes the value.",
      go: 'wrap each value in ldap.EscapeFilter().',
    },
  },
  imported: { title: [/^(?:blind )?LDAP injection\b/i], rank: 11, cwe: [90] },
  needsRecord: true,
  isHintedAt: namesAnEntry,
  triesRejectingInput: namesAnEntry,

  async run(input, probe) {
    const { differs } = await effectOfQuotes(input, probe);
    const proof =
      (differs ? await byEscapes(input, probe) : undefined) ?? (await byParentheses(input, probe));
    return proof && probe.found(proof);
  },
};

function namesAnEntry({ name, value }: InsertionPoint): boolean {
  return NAMES_AN_ENTRY.test(name) && !/^\d+$/.test(value);
}

/** A filter reads `\61` as `a`, whatever its shape, and no probe can make it match more than it did. */
async function byEscapes({ value }: InsertionPoint, probe: Probe): Promise<Proof | undefined> {
  if (!/^[a-z\d]/i.test(value) || isMadeUp(value)) return undefined;
  const spell = (shift: number): string => `\\${(value.charCodeAt(0) ^ shift).toString(16)}${value.slice(1)}`;
  const pair = { yes: spell(0), no: spell(0x10) };
  if (!isAlike(await probe.send(pair.yes), await probe.baseline(), `${pair.yes} ${value}`)) return undefined;
  // The wrong letter must lose the record, or the two could differ by their echo alone.
  if (isAlike(await probe.send(pair.no), await probe.baseline(), `${pair.no} ${value}`)) return undefined;
  const control = mapPair(pair, (spelt) => spelt.replace('\\', '/'));
  return proveByPairs('LDAP escapes of the right and of a wrong letter', probe, () => pair, [control]);
}

async function byParentheses(input: InsertionPoint, probe: Probe): Promise<Proof | undefined> {
  const { value } = input;
  // The second item matches no entry. Both are as well-formed as each other in a regular expression.
  const newPair = (): Pair => {
    const marker = newMarker();
    return { yes: `${value})(cn=${marker}`, no: `${value})(=cn${marker}` };
  };
  const { yes, no } = newPair();
  const [baseline, invalid] = [await probe.baseline(), await probe.send(no)];
  const [error] = FILTER_ERROR.test(baseline.text) ? [] : (FILTER_ERROR.exec(invalid.text) ?? []);
  if (error !== undefined) {
    const control = await probe.send(no.replace(')(', '\\29\\28'));
    const repeat = await probe.send(newPair().no);
    if (!FILTER_ERROR.test(control.text) && FILTER_ERROR.test(repeat.text)) {
      const summary = 'Parentheses cause an error in an LDAP filter, and escaped ones do not';
      return { summary, exhibits: [showing(invalid, error), showing(control), showing(repeat, error)] };
    }
  }
  const echoed = `${yes} ${no}`;
  const { broken } = await effectOfQuotes(input, probe);
  if ([baseline, broken].some((other) => isAlike(invalid, other, echoed))) return undefined;
  if (!(await isAccepted(yes, invalid, probe))) return undefined;
  const control = mapPair(newPair(), (text) => text.replace(')(', '))'));
  return proveByPairs('Valid and invalid LDAP filters', probe, newPair, [control]);
}
