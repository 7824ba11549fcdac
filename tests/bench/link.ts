import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Report } from '../../src/core/shared/contracts/report.js';
import { FAR_HOST, farHost } from '../labs/far-host.js';
import { BIN } from '../support/cli.js';
import { programPath } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';

const ROUND_TRIP_MS = 50;
const TIMED = 'start=$EPOCHREALTIME; "$@"; echo "$start $EPOCHREALTIME" > "$0"';

/** The way to some labs: loopback, or a link with a delay. Times are of the whole process, without setting that up. */
export class Link {
  private readonly home = scratchFolder();

  private constructor(
    readonly host: string,
    private readonly through: string[],
  ) {}

  static async to(ports: number[], isFar: boolean): Promise<Link> {
    return isFar
      ? new Link(FAR_HOST, await farHost(ports, { delayMs: ROUND_TRIP_MS / 2 }))
      : new Link('127.0.0.1', []);
  }

  name(what: string): string {
    return this.host === FAR_HOST ? `${ROUND_TRIP_MS} ms away: ${what}` : what;
  }

  async run(program: string, args: (string | number)[]): Promise<{ stdout: string; seconds: number }> {
    const times = join(this.home, 'times');
    const command = [
      ...this.through,
      'bash',
      '-c',
      TIMED,
      times,
      programPath(program) ?? program,
      ...args.map(String),
    ];
    const { stdout } = await execa(command[0]!, command.slice(1), {
      cwd: this.home,
      env: { HOME: this.home, PARAPET_HOME: join(this.home, 'data'), no_proxy: '*', LC_NUMERIC: 'C' },
      stdin: 'ignore',
    });
    const [start, end] = readFileSync(times, 'utf8').split(' ').map(Number);
    return { stdout, seconds: end! - start! };
  }

  async scan(args: (string | number)[]): Promise<{ report: Report; seconds: number }> {
    const { stdout, seconds } = await this.run(process.execPath, [BIN, 'scan', ...args, '-f', 'json']);
    return { report: JSON.parse(stdout), seconds };
  }
}
