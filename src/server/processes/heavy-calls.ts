import { mkdir, mkdtemp, open, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { DAY_MS } from '../../core/shared/catalogue/units.js';
import { endpointOf } from '../../core/shared/contracts/api/index.js';
import { Semaphore } from '../../core/shared/support/semaphore.js';
import type { CallOrder, SpooledFile } from './call-messages.js';
import { CallPool } from './call-pool.js';
import type { Parent } from './spawn.js';

const PROCESSES = { calls: 4, imports: 2 } as const;

/** Keeps one user from occupying a whole pool. */
const AT_ONCE_PER_USER = { calls: 2, imports: 1 } as const;

export interface HeavyResponse {
  body: Readable;
  size: number;
  download?: { name: string; mediaType: string };
}

/** Makes heavy calls in other processes. Uploads and responses pass through a private folder. */
export class HeavyCalls {
  private readonly pools: Record<keyof typeof PROCESSES, CallPool>;
  private readonly shares = new Map<string, Semaphore>();
  private readonly folder: string;

  constructor(parent: Parent, dispatch: (scanId: string) => void) {
    this.folder = join(parent.storage.home, 'spool');
    this.pools = {
      calls: new CallPool(PROCESSES.calls, parent, dispatch),
      imports: new CallPool(PROCESSES.imports, parent, dispatch),
    };
  }

  async call(
    order: Omit<CallOrder, 'files' | 'responsePath'>,
    signal: AbortSignal,
    receiveFiles: (folder: string) => Promise<SpooledFile[]>,
  ): Promise<HeavyResponse> {
    const { takesFiles } = endpointOf(order.name);
    const kind = takesFiles ? 'imports' : 'calls';
    const key = `${kind} ${order.caller.actor?.id}`;
    const share = this.shares.get(key) ?? new Semaphore(AT_ONCE_PER_USER[kind]);
    this.shares.set(key, share);

    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const release = await share.acquire(signal);
    let folder: string | undefined;
    try {
      folder = await mkdtemp(join(this.folder, 'call-'));
      const responsePath = join(folder, 'response');
      const files = takesFiles ? await receiveFiles(folder) : [];
      const { download } = await this.pools[kind].call({ ...order, files, responsePath }, signal);
      // An open file stays readable after it is unlinked.
      const { size } = await stat(responsePath);
      return { body: (await open(responsePath)).createReadStream(), size, download };
    } finally {
      release();
      if (folder) await rm(folder, { recursive: true, force: true }).catch(() => {});
    }
  }

  /** Removes what a server that was killed left behind. */
  async sweep(): Promise<void> {
    for (const name of await readdir(this.folder).catch(() => [])) {
      const path = join(this.folder, name);
      const age = Date.now() - ((await stat(path).catch(() => undefined))?.mtimeMs ?? Infinity);
      if (age > DAY_MS) await rm(path, { recursive: true, force: true });
    }
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.pools).map((pool) => pool.close()));
  }
}
