import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { createProgram } from '../../../src/cli/program.js';
import { completionsOf } from '../../../src/cli/support/completion.js';
import { BIN } from '../../support/cli.js';
import { lacks } from '../../support/programs.js';
import { scratchFolder } from '../../support/resources.js';

describe('completion', () => {
  test.for([
    ['sc', ['scan', 'scans', 'schedules']],
    ['--project acme scans res', ['resume', 'restore']],
    ['scan a.test --dry', ['--dry-run']],
    ['scan --steps port_scan,ssl', ['port_scan,ssl_analysis']],
    ['findings list -f c', ['csv']],
    ['completion z', ['zsh']],
    ['scan -l ', []],
    ['run-d', []],
  ] as const)('of "%s"', ([line, expected]) => {
    expect(completionsOf(createProgram(), line.split(' '))).toEqual(expected);
  });

  const TYPING = {
    bash: 'source <(parapet completion bash); COMP_WORDS=(parapet scan --type d); COMP_CWORD=3; _parapet; echo $COMPREPLY',
    zsh: 'compdef() {}; compadd() { eval "print -r -- \\$$2" }; source <(parapet completion zsh); words=(parapet scan --type d); CURRENT=4; _parapet',
    fish: "parapet completion fish | source; complete -C 'parapet scan --type d'",
  };
  for (const [shell, script] of Object.entries(TYPING)) {
    test.skipIf(lacks(shell))(`in ${shell}`, async () => {
      const folder = scratchFolder();
      writeFileSync(join(folder, 'parapet'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, {
        mode: 0o755,
      });
      const { stdout } = await execa(shell, ['-c', script], {
        env: { PATH: `${folder}:${process.env.PATH}` },
        stdin: 'ignore',
      });
      expect(stdout).toBe('deep');
    });
  }
});
