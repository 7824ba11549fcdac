import { randomInt } from 'node:crypto';
import { isMadeUp } from '../../../web/pages/marker.js';
import type { InputCheck } from '../../../web/probing/probe.js';
import { isAccepted, mapPair, proveByPairs } from './conditions.js';
import type { Pair } from './differential.js';
import { effectOfQuotes, mindsQuotes } from './quotes.js';
import { type Context, isNumber } from './sql-contexts.js';

export const xpathInjection: InputCheck = {
  id: 'xpath-injection',
  title: 'XPath injection',
  description:
    'This input becomes part of an XPath expression, so an attacker can read the whole XML document, or get past a check that it makes.',
  severity: 'high',
  cwe: [643],
  remediation:
    'Pass the value as a variable of the expression. Where the library has none, select the nodes and compare the value in code.',
  topics: ['application'],
  fix: {
    action: 'Keep input out of XPath expressions',
    advice: {
      php: 'select with a fixed expression and compare in PHP, or from PHP 8.4 on wrap the value in DOMXPath::quote().',
      python: 'with lxml, bind a variable: tree.xpath("//user[name=$name]", name=name).',
      java: 'write $name in the expression, and give the value through setXPathVariableResolver().',
      aspnet: 'use LINQ to XML, or bind a variable through an XsltContext.',
      node: "with the xpath package, use parse('//user[name=$name]').select({ node, variables: { name } }).",
      ruby: "with Nokogiri, bind a variable: doc.xpath('//user[name=$name]', nil, name: name).",
    },
  },
  imported: { title: [/^(?:blind )?XPath injection\b/i], rank: 11, cwe: [643] },
  needsRecord: true,
  triesRejectingInput: (input) => input.in !== 'path',

  async run(input, probe) {
    const { value } = input;
    const { broken, differs } = await effectOfQuotes(input, probe);
    const isUpset = await mindsQuotes(input, probe);
    if (probe.takesShortcuts && !isUpset) return undefined;

    const contexts = [
      ...(differs && isNumber(value) ? [(condition: string) => `${value} and ${condition}`] : []),
      ...(differs ? [inString(value, "'"), inString(value, '"')] : []),
      // A made-up search word matches no node, and an empty one matches all.
      ...(isUpset || isMadeUp(value) ? [inCall(isMadeUp(value) ? '' : value)] : []),
    ];
    for (const context of contexts) {
      if (!(await isAccepted(context(trueAndFalse().yes), broken, probe))) continue;
      for (const [what, newConditions] of [
        ['True and false XPath conditions', trueAndFalse],
        ['Valid and invalid XPath', validAndInvalid],
      ] as const) {
        const control = mapPair(newConditions(), (condition) => context(`${condition}]=,`));
        const proof = await proveByPairs(what, probe, () => mapPair(newConditions(), context), [control]);
        if (proof) return probe.found(proof);
      }
    }
    return undefined;
  },
};

/** Joined with `and`, so the expression never selects more than it did. */
function inString(value: string, quote: string): Context {
  return (condition) => `${value}${quote} and ${condition} and ${quote}a${quote}=${quote}a`;
}

/** As in `contains(title, '…')`. */
function inCall(value: string): Context {
  return (condition) => `${value}') and ${condition} and contains('a','a`;
}

/** No other language can read the name of this function. */
function trueAndFalse(): Pair {
  const digits = randomInt(10_000, 100_000);
  return { yes: `string-length(${digits})=5`, no: `string-length(${digits})=6` };
}

function validAndInvalid(): Pair {
  const { yes } = trueAndFalse();
  return { yes, no: yes.replace(')=', '=)') };
}
