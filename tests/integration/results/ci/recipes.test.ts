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
const { parapet: gitlab, 'parapet-gate': gate } = blocks.find((block) => block.parapet);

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
  const script = commands.filter((command) => !/^(?:apt-get|npm ci|command -v)/.test(command)).join('\n');
  const env = {
    PATH: `${tools}:${process.env.PATH}`,
    PARAPET_HOME: cli.home,
    PREVIEW_URL: origin,
    CI: 'true',
  };
  const { exitCode } = await execa('sh', ['-ec', script], { cwd: cli.cwd, env, reject: false });
  return { exitCode, read: (name: string) => readFileSync(join(cli.cwd, name), 'utf8') };
}

/** GitLab takes no findings from a job that failed, and gives the next job only the first one's artifacts. */
async function runGitLab(flaws: Flaw[]) {
  const { exitCode, read } = await runJob(gitlab.script, flaws);
  expect([exitCode, gate.needs]).toEqual([0, ['parapet']]);
  const cwd = scratchFolder();
  for (const name of gitlab.artifacts.paths) writeFileSync(join(cwd, name), read(name));
  return {
    read,
    exitCode: (await execa('sh', ['-ec', gate.script.join('\n')], { cwd, reject: false })).exitCode,
  };
}

const RECIPES = {
  'GitHub Actions': {
    run: (flaws: Flaw[]) =>
      runJob(
        github.flatMap(({ run }: any) => run ?? []),
        flaws,
      ),
    published: github.flatMap((step: any) => step.with?.sarif_file ?? step.with?.path ?? []),
  },
  GitLab: {
    run: runGitLab,
    published: [gitlab.artifacts.paths[0], ...Object.values(gitlab.artifacts.reports)],
  },
};

test.for(Object.entries(RECIPES))(
  'the recipe for %s fails only on a new flaw, and publishes it',
  async ([, { run, published }]) => {
    expect((await run(['search', 'csp'])).exitCode).toBe(0);

    const { exitCode, read } = await run(['search', 'csp', 'greeting']);
    expect(exitCode).toBe(2);
    expect(published.length).toBeGreaterThan(1);
    for (const name of published) expect(read(name), name).toContain('/greet');
  },
);
