import { readdirSync, readFileSync } from 'node:fs';
import { parseSync } from '@swc/core';
import { describe, expect, it } from 'vitest';
import { createProgram } from '../../../src/cli/program.js';
import { inDashboardWords } from '../../../src/core/shared/catalogue/dashboard-wording.js';
import { parseResponse } from '../../../src/web/api/parse.js';

/** What only a terminal or a report shows. */
const NOT_IN_THE_BROWSER = /formats\/export\/|\/ci\/|\/backup\/|connector-agent|dashboard-wording/;

function stringsIn(node: any): string[] {
  if (typeof node !== 'object' || node === null) return [];
  if (node.type === 'StringLiteral') return [node.value];
  const own = node.type === 'TemplateLiteral' ? [node.quasis.map((part: any) => part.cooked).join('9')] : [];
  return [...own, ...Object.values(node).flatMap(stringsIn)];
}

function flagsOf(command: ReturnType<typeof createProgram>): (string | undefined)[] {
  return [
    ...command.options.flatMap(({ long, short }) => [long, short]),
    ...command.commands.flatMap(flagsOf),
  ];
}

describe("the dashboard's wording", () => {
  it("has words for every flag that the core's messages name", () => {
    const program = createProgram();
    const flags = new Set(flagsOf(program));
    const scanFlags = new Set(flagsOf(program.commands.find((command) => command.name() === 'scan')!));
    const texts = readdirSync('src/core', { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts') && !NOT_IN_THE_BROWSER.test(file))
      .map((file) => readFileSync(`src/core/${file}`, 'utf8'))
      .filter((source) => /[ ('`]--?[a-zA-Z]/.test(source))
      .flatMap((source) => stringsIn(parseSync(source, { syntax: 'typescript' })));
    // A string of one word is an argument of another program, unless it is a long flag of a scan.
    const namesFlag = (text: string): boolean =>
      text.includes(' ')
        ? (text.match(/--[a-z-]+|(?<=(?:see|with) )-\w\b/g) ?? []).some((word) => flags.has(word))
        : text.startsWith('--') && scanFlags.has(text);
    const messages = texts.filter(namesFlag);
    const withoutCommands = (text: string): string => text.replace(/"[^"]*"|^parapet .*/g, '');

    expect(messages.length).toBeGreaterThan(30);
    expect(messages.map(inDashboardWords).map(withoutCommands).filter(namesFlag)).toEqual([]);
  });

  it.each([
    ['Deeper than --depth 5', 'Deeper than “Crawl depth” (5)'],
    ['Only a sign-in page was met (see -H)', 'Only a sign-in page was met (see “Headers”)'],
    [
      "Out of scope (allow it with --scope '*.example.com')",
      'Out of scope (allow it with “Also in scope” (*.example.com))',
    ],
    ['--submit /contact', '“Submit to these paths” (/contact)'],
    [
      'Allow it with --submit PATTERN or --allow-writes.',
      'Allow it with “Submit to these paths” or “Allow all writes”.',
    ],
    ['--offline rules out the model.', 'Offline mode rules out the model.'],
    [
      'It is thin. "parapet feeds update" fetches the rest.',
      'It is thin. A refresh of the feeds fetches the rest.',
    ],
    ['Follow it with: parapet scans watch abc', 'Follow it with the Monitor page.'],
    [
      'An admin can extend it in the Admin Panel, or with "parapet config set allow_list".',
      'An admin can extend it in the Admin Panel.',
    ],
  ])('rewords %s', (message, shown) => expect(inDashboardWords(message)).toBe(shown));

  it.each([
    'There is no scan "x --depth 3".',
    'https://example.com/a--depth?x=--rate redirects to https://example.com/-H',
    'To give them up, run "parapet doctor --new-key".',
    'Remove --debug and --depth-first.',
  ])('leaves %s', (message) => expect(inDashboardWords(message)).toBe(message));

  it('rewords the messages of a response, and nothing that a user, a target or a SIEM wrote', () => {
    const text = 'see -H and --depth';
    const kept = {
      title: text,
      status_reason: text,
      history: [{ note: text }],
      evidence: { command: "curl -H 'a: b'", exchanges: [{ response: text }] },
      raw_data: { message: text },
    };
    const shown = 'see “Headers” and “Crawl depth”';
    const body = JSON.stringify({ ...kept, notices: [text], coverage: [{ reason: text }, { reason: null }] });
    expect(parseResponse(body)).toEqual({
      ...kept,
      notices: [shown],
      coverage: [{ reason: shown }, { reason: null }],
    });
  });
});
