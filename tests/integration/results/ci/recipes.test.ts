import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { type Flaw, shop } from '../../../labs/shop.js';
import { BIN, Cli } from '../../../support/cli.js';
import { scratchFolder } from '../../../support/resources.js';

const blocks = [...readFileSync('docs/guides/ci.md', 'utf8').matchAll(/```yaml\n(.*?)```/gs)].map(
  ([, text]) => parse(text!),
);
const github = blocks.find((block) => block.jobs).jobs.parapet.steps;
const gitlab = blocks.find((block) => block.parapet).parapet;

const RECIPES = {
  'GitHub Actions': {
    commands: github.flatMap(({ run }: any) => run ?? []),
    published: github.flatMap((step: any) => step.with?.sarif_file ?? step.with?.path ?? []),
  },
  GitLab: {
    commands: gitlab.script,
    published: [...gitlab.artifacts.paths, ...Object.values(gitlab.artifacts.reports)],
  },
};

let baseline: string;
beforeAll(async () => {
  baseline = JSON.stringify(
    await new Cli().scan([(await shop(['search', 'csp'])).origin, '--asset', 'shop']),
  );
});

/** A fresh runner, on which `npx --no parapet` is this build. */
async function runJob(commands: string[], flaws: Flaw[]) {
  const [cli, tools] = [new Cli(), scratchFolder()];
  writeFileSync(join(tools, 'npx'), `#!/bin/sh\nshift 2\nexec '${process.execPath}' '${BIN}' "$@"\n`, {
    mode: 0o755,
  });
  writeFileSync(join(cli.cwd, 'baseline.json'), baseline);
  const { origin } = await shop(flaws, { host: '127.0.0.2' });
  const script = commands.filter((command) => command.startsWith('npx --no parapet')).join('\n');
  const env = {
    PATH: `${tools}:${process.env.PATH}`,
    PARAPET_HOME: cli.home,
    PREVIEW_URL: origin,
    CI: 'true',
  };
  const { exitCode } = await execa('sh', ['-ec', script], { cwd: cli.cwd, env, reject: false });
  return { exitCode, read: (name: string) => readFileSync(join(cli.cwd, name), 'utf8') };
}

test.for(Object.entries(RECIPES))(
  'the recipe for %s fails only on a new flaw, and publishes it',
  async ([, { commands, published }]) => {
    expect((await runJob(commands, ['search', 'csp'])).exitCode).toBe(0);

    const { exitCode, read } = await runJob(commands, ['search', 'csp', 'greeting']);
    expect(exitCode).toBe(2);
    expect(published.length).toBeGreaterThan(1);
    for (const name of published) expect(read(name), name).toContain('/greet');
  },
);
