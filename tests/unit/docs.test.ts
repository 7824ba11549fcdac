import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandsOf, EXAMPLES } from '../../src/cli/declare/examples.js';
import { createProgram } from '../../src/cli/program.js';
import { CHECKS } from '../../src/core/scanner/steps/checks.js';
import { stepsOf } from '../../src/core/scanner/steps/registry.js';
import { builtInSignatures } from '../../src/core/scanner/templates/catalogue.js';
import { SCAN_TYPES, STEP_CATALOGUE } from '../../src/core/shared/catalogue/index.js';
import { SCAN_TYPE_IDS } from '../../src/core/shared/catalogue/presets.js';
import { STEP_IDS } from '../../src/core/shared/catalogue/steps.js';

// "npm run docs" writes these pages, and this test fails while one is out of date.
const NOTE = 'Generated from the code by `npm run docs`.';

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replace(/[|*<]/g, (mark) => (cell.startsWith('`') && mark !== '|' ? mark : `\\${mark}`))).join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

function expectPage(name: string, title: string, parts: string[]) {
  return expect(`${[`# ${title}`, NOTE, ...parts].join('\n\n')}\n`).toMatchFileSnapshot(
    `../../docs/reference/${name}.md`,
  );
}

const steps = stepsOf({ steps: STEP_IDS, supportingSteps: [] } as never);
const checksOf = (step: (typeof steps)[number]) =>
  [...new Set(step.tasks.flatMap(({ checks }) => checks))].sort();

test('commands', async () => {
  const sections = commandsOf(createProgram()).flatMap(([words, command]) => {
    const options = command.options
      .filter(({ hidden }) => !hidden)
      .map(({ flags, description }) => [`\`${flags}\``, description]);
    const operands = command.registeredArguments.map(
      (each) =>
        (each.required ? each.name() : `[${each.name()}]`).toUpperCase() + (each.variadic ? '...' : ''),
    );
    return [
      `## ${['parapet', words, ...operands].filter(Boolean).join(' ')}`,
      command
        .description()
        .replace(/^./, (letter) => letter.toUpperCase())
        .replace(/\.?$/, '.'),
      ...(options.length > 0 ? [table(['Flag', 'Meaning'], options)] : []),
      ['```sh', ...EXAMPLES[words]!.map((line) => `parapet ${line}`), '```'].join('\n'),
    ];
  });
  await expectPage('commands', 'Commands', sections);
});

test('steps', async () => {
  const rows = steps.map((step) => {
    const { description, tierRequired } = STEP_CATALOGUE[step.id];
    const types = SCAN_TYPE_IDS.filter((type) => (SCAN_TYPES[type] as readonly string[]).includes(step.id));
    return [`\`${step.id}\``, description, tierRequired, step.needs.join(', '), types.join(', ')];
  });
  await expectPage('steps', 'Steps', [table(['Step', 'Finds', 'Tier', 'Also runs', 'In `--type`'], rows)]);
});

test('checks', async () => {
  const known = new Map<string, { title: string; severity: string; cwe: readonly number[] }>();
  for (const check of CHECKS.values()) if ('title' in check) known.set(check.id, check as never);
  for (const { check } of builtInSignatures()) known.set(check.id, check);

  const sections = steps.flatMap((step) => {
    // The other ids name what a step collects, in coverage.
    const rows = checksOf(step).flatMap((id) => {
      const check = known.get(id);
      return check ? [[`\`${id}\``, check.title, check.severity, check.cwe.join(', ')]] : [];
    });
    return rows.length > 0 ? [`## ${step.id}`, table(['Check', 'Title', 'Severity', 'CWE'], rows)] : [];
  });
  await expectPage('checks', 'Checks', [
    'A finding may have another severity than its check, by what was seen.',
    'Each [advisory, and each end of support](../scanning/known-vulnerabilities.md), is a further check.',
    ...sections,
  ]);
});

test('every link between pages leads to a page and a heading', () => {
  const pages = [
    'README.md',
    'SECURITY.md',
    'CHANGELOG.md',
    ...(readdirSync('docs', { recursive: true }) as string[])
      .filter((name) => name.endsWith('.md'))
      .map((name) => join('docs', name)),
  ];
  const anchorsOf = (page: string) =>
    [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading!
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, path, anchor]) => {
        const target = path ? join(page, '..', path) : page;
        return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : [`${page}: ${link}`];
      },
    ),
  );
  expect(broken).toEqual([]);
});
