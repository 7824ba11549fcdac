import { join } from 'node:path';
import { execa } from 'execa';
import { shellQuote } from '../../src/core/shared/support/text.js';
import { BIN, type Cli } from './cli.js';
import { atEnd, scratchFolder, waitFor } from './resources.js';

/** The command line in a real terminal: a tmux server of the test's own. */
export class Terminal {
  private readonly socket = join(scratchFolder(), 'tmux');

  static async open(
    cli: Cli,
    args: string[],
    { columns = 100, env = [] as string[] } = {},
  ): Promise<Terminal> {
    const terminal = new Terminal();
    const command = ['env', '-u', 'CI', `PARAPET_HOME=${cli.home}`, ...env, process.execPath, BIN, ...args]
      .map(shellQuote)
      .join(' ');
    const script = `trap : INT; ${command}; echo "exit $?"; sleep 600`;
    await terminal.tmux(
      'new-session',
      '-d',
      '-x',
      String(columns),
      '-y',
      '40',
      '-c',
      cli.cwd,
      'sh',
      '-c',
      script,
    );
    atEnd(() => terminal.tmux('kill-server'));
    return terminal;
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.tmux('send-keys', key);
      await new Promise((resolve) => setTimeout(resolve, 80));
    }
  }

  screen(...options: string[]): Promise<string> {
    return this.tmux('capture-pane', '-p', '-S', '-500', ...options);
  }

  async shows(pattern: RegExp): Promise<string> {
    let screen = '';
    await waitFor(`${pattern}`, async () => {
      screen = await this.screen();
      return pattern.test(screen);
    }).catch((error) => Promise.reject(new Error(`${error.message} in:\n${screen}`)));
    return screen;
  }

  async tmux(...args: string[]): Promise<string> {
    const options = { env: { LANG: 'C.UTF-8', SHELL: '/bin/sh' } };
    return (await execa('tmux', ['-u', '-f', '/dev/null', '-S', this.socket, ...args], options)).stdout;
  }
}
