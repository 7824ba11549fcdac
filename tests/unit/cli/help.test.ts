import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandsOf, EXAMPLES } from '../../../src/cli/declare/examples.js';
import { createProgram } from '../../../src/cli/program.js';

const commands = commandsOf(createProgram());

/** The words of an example, up to a comment or a redirection. */
function wordsOf(example: string): string[] {
  return [...example.replace(/\s+[#<>|] .*/, '').matchAll(/(["'])(.*?)\1|\S+/g)].map(
    ([word, , quoted]) => quoted ?? word,
  );
}

function parse(example: string): Promise<string> {
  const program = createProgram();
  for (const [, each] of commandsOf(program)) {
    each.exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
    if (each.commands.length === 0) each.action(() => {});
  }
  return program.parseAsync(wordsOf(example), { from: 'user' }).then(
    () => 'parsed',
    (error) => (error.exitCode === 0 ? 'parsed' : error.message),
  );
}

test('every command in the manual parses', async () => {
  const pages = [
    'README.md',
    ...(readdirSync('docs', { recursive: true }) as string[])
      .filter((name) => name.endsWith('.md'))
      .map((name) => join('docs', name)),
  ];
  const manual = pages.map((page) => readFileSync(page, 'utf8').replaceAll('\\\n', '')).join('');
  const lines = [...manual.matchAll(/^(?:\w+=\S+ )*parapet (.*)/gm)].map(([, line]) => line!);
  expect(lines.length).toBeGreaterThan(40);
  for (const line of lines) expect.soft(await parse(line), line).toBe('parsed');
});

test.for(commands)(
  'parapet %s --help fits 80 columns, and has examples that parse',
  async ([words, command]) => {
    const pieces: string[] = [];
    command
      .configureOutput({ writeOut: (piece) => pieces.push(piece), getOutHelpWidth: () => 80 })
      .outputHelp();
    const text = pieces.join('');
    expect(text).toMatch(/\nExamples:\n {2}parapet /);
    expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);

    for (const example of EXAMPLES[words]!) expect(await parse(example), example).toBe('parsed');
  },
);

test('no example is of a command that is gone', () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(commands.map(([words]) => words).sort());
});
