import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import type { Api } from '../../core/api/context.js';
import { assertMayWriteHar } from '../../core/results/har/har-file.js';
import { IN_BACKGROUND } from '../../core/shared/support/background.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { packageFile } from '../../core/shared/support/package-file.js';
import { LOCAL } from '../config/keys.js';
import { writePrivately } from '../output/output.js';
import { type Flags, textOf, textsOf } from '../support/options.js';
import { withWorkspace } from '../workspace/open.js';
import type { Workspace } from '../workspace/workspace.js';

/** The file of `--har`, once it is known to be writable. */
export async function planHar(flags: Flags, path = textOf(flags.har)): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const others =
    textsOf([flags.output, flags.log, flags.baseline, flags.openapi].flatMap((one) => one ?? [])) ?? [];
  if (path === '-' || others.some((other) => resolve(other) === resolve(path)))
    throw new ParapetError(`--har needs a file of its own, and not ${path}.`);
  await assertMayWriteHar(path);
  return path;
}

export async function writeHar(api: Api, id: string, path: string | undefined): Promise<void> {
  if (path !== undefined) await writePrivately(path, (await api.call('getScanHar', { id })).content);
}

/** Leaves a process to write the file when the scan ends, wherever that runs. */
export function writeHarLater({ server }: Workspace, scanId: string, path: string): void {
  const words = ['write-har-later', scanId, resolve(path), server ?? LOCAL];
  spawn(process.execPath, [packageFile('dist/cli/main.cjs'), ...words], {
    ...IN_BACKGROUND,
    stdio: 'ignore',
  }).unref();
}

export function awaitAndWriteHar([id = '', path, server]: string[]): Promise<void> {
  return withWorkspace({ server }, async (workspace) => {
    for await (const _ of await workspace.call('watchScan', { id }));
    await writeHar(workspace, id, path);
  });
}
