import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { type Report, reportSchema } from '../../src/core/shared/contracts/report.js';
import { scratchFolder } from './resources.js';

export const BIN = resolve('bin/parapet.js');

interface RunOptions {
  env?: Record<string, string>;
  input?: string | Buffer | Readable;
  /** A command that runs Node in its turn. */
  through?: string[];
}

/** The built command line, with a data folder and a working folder of its own. */
export class Cli {
  readonly home = scratchFolder();
  readonly cwd = scratchFolder();

  run(args: (string | number)[], { env, input = '', through = [] }: RunOptions = {}) {
    const [program, ...rest] = [...through, process.execPath, BIN, ...args.map(String)];
    return execa(program!, rest, {
      cwd: this.cwd,
      env: { PARAPET_HOME: this.home, ...env },
      input,
      reject: false,
    });
  }

  async json(args: (string | number)[], options?: RunOptions): Promise<any> {
    const { stdout, stderr } = await this.run([...args, '-f', 'json'], options);
    if (stdout === '') throw new Error(`No output: ${stderr}`);
    return JSON.parse(stdout);
  }

  async scan(args: (string | number)[], options?: RunOptions): Promise<Report> {
    return reportSchema.parse(await this.json(['scan', ...args], options));
  }

  /** Also gives the peak resident memory of the process, in MB. */
  async runMeasured(args: (string | number)[]): Promise<{ stdout: string; megabytes: number }> {
    const probe = "process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(probe)}` };
    const { stdout, stderr } = await this.run(args, { env });
    return { stdout, megabytes: (Number(/^peak (\d+)$/m.exec(stderr)![1]) * 1024) / 1e6 };
  }

  async scanMeasured(args: (string | number)[]): Promise<{ report: Report; megabytes: number }> {
    const { stdout, megabytes } = await this.runMeasured(['scan', ...args, '-f', 'json']);
    return { report: JSON.parse(stdout), megabytes };
  }
}

/** For `through`: a network namespace of the command's own, prepared by a shell script. */
export function inNamespace(setUp: string, others: string[] = []): string[] {
  const script = `set -e; PATH="$PATH:/usr/sbin:/sbin"; ip link set lo up; ${setUp}\nexec "$@"`;
  return ['unshare', '-Urn', ...others, '--pid', '--fork', '--kill-child', 'sh', '-c', script, 'sh'];
}
