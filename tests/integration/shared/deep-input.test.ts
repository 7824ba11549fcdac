import { describe, expect, test } from 'vitest';
import { readTemplates } from '../../../src/core/scanner/templates/format/read-templates.js';
import { parseDocument } from '../../../src/core/scanner/web/api/parse-document.js';
import { parseJson } from '../../../src/core/shared/readers/parse-json.js';
import { parseYaml } from '../../../src/core/shared/readers/parse-yaml.js';
import { file } from '../../labs/daemons.js';
import { site, typed } from '../../labs/servers.js';
import { Cli } from '../../support/cli.js';

const TOO_DEEP = 'nested more than 200 levels deep';
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

describe('depth is bounded before a text is parsed', () => {
  test.for(['[', '{"a":', '- ', '? ', 'a: ['])('in a description or a template of nothing but %j', (unit) => {
    const content = unit.repeat(100_000);
    expect(() => parseDocument(content)).toThrow(TOO_DEEP);
    expect(readTemplates([{ name: 'deep.yaml', content }]).skipped[0]!.reason).toContain(TOO_DEEP);
  });

  test('200 levels are read, and brackets in a text are none', () => {
    expect(parseYaml(nested(200))).toEqual(parseJson(nested(200)));
    expect(parseJson(nested(201))).toBeUndefined();
    const texts = ['\\', `\\"${'['.repeat(500)}`];
    expect(parseJson(JSON.stringify(texts))).toEqual(texts);
    expect(parseYaml(`a: |\n  ${'['.repeat(500)}`)).toEqual({ a: `${'['.repeat(500)}\n` });
  });

  test("a target's description of open brackets takes no memory to speak of", async () => {
    const lab = await site({ '/': 'Home', '/openapi.yaml': typed('application/yaml', '['.repeat(2 ** 20)) });
    const { megabytes } = await new Cli().scanMeasured([lab.origin, '--steps', 'api_endpoint_discovery']);
    expect(lab.paths()).toContain('/openapi.yaml');
    expect(megabytes).toBeLessThan(300);
  });
});

test('YAML ends at its first fault, and names its line', () => {
  expect(() => parseYaml(`a: 1\nb: [${','.repeat(100_000)}]`)).toThrow(/not valid YAML: .* at line 2/);
  expect(() => parseYaml('a: 1\nb:\n  c: 1\n  c: 2')).toThrow(/unique at line 4/);
  expect(() => parseYaml('a: 1\n---\nb: 2')).toThrow('more than one YAML document');
  expect(() => parseYaml(`a: &a 1\nb: [${'*a,'.repeat(20_000)}]`)).toThrow('anchors and aliases');
});

test.concurrent.for([
  [`rate: ${'['.repeat(500_000)}`, TOO_DEEP],
  [Array.from({ length: 100_000 }, (_, index) => `k${index}: 1\n`).join(''), 'There is no setting "k0"'],
])('a config file is refused: %#', async ([content, problem], { expect }) => {
  const config = file('parapet.yaml', content!);
  const { stderr } = await new Cli().run(['scan', 'a.test', '--dry-run', '--config', config]);
  expect(stderr).toContain(problem);
});
