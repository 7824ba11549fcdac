import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Api } from '../../core/api/context.js';
import type { Scan } from '../../core/shared/contracts/scan.js';
import { SIGN_IN_SCREENSHOT } from '../../core/shared/contracts/sign-in.js';
import { tell } from '../support/terminal.js';

/** Saves the picture of the page at which a scan's sign-in failed, in a folder that only this user can open. */
export async function saveSignInScreenshot(api: Api, { id, reason_code }: Scan): Promise<void> {
  if (reason_code !== 'sign-in-failed') return;
  const { files } = await api.call('listScanFiles', { id });
  if (!files.includes(SIGN_IN_SCREENSHOT)) return;
  const { content } = await api.call('getScanFile', { id, name: SIGN_IN_SCREENSHOT });
  const path = join(await mkdtemp(join(tmpdir(), 'parapet-')), SIGN_IN_SCREENSHOT);
  await writeFile(path, content);
  tell(`A screenshot of the failed sign-in is in ${path}`);
}
