import type { Store } from '../../platform/store/store.js';
import { FORMATS, REPORT_FORMATS } from '../../shared/catalogue/formats.js';
import type { Download } from '../../shared/contracts/api/index.js';
import { SIGN_IN_SCREENSHOT } from '../../shared/contracts/sign-in.js';
import { safeFileName } from '../../shared/support/text.js';
import { toJson } from '../formats/export/json.js';
import { engagementLog } from '../scans/engagement-log.js';
import { loadPlan } from '../scans/lifecycle.js';
import { buildReport } from '../scans/report.js';
import { reportAsDownload } from './download.js';

/**
 * A scan's files by name. They are all made from the store, so that no name can lead to a disk.
 * @param withInputs Also the files that it was given, which are not redacted.
 */
export async function filesOfScan(
  store: Store,
  scanId: string,
  withInputs: boolean,
): Promise<Map<string, () => Promise<Download>>> {
  const { db } = store;
  const files = new Map<string, () => Promise<Download>>();
  const addText = (name: string, mediaType: string, read: () => Promise<string> | string): void => {
    files.set(name, async () => ({ name, mediaType, content: [await read()] }));
  };

  for (const format of REPORT_FORMATS) {
    const [ending] = FORMATS[format].endings;
    if (ending)
      files.set(`report${ending}`, async () => reportAsDownload(db, await buildReport(db, scanId), format));
  }
  addText('log.json', FORMATS.json.mediaType, async () => toJson(await engagementLog(db, scanId)));
  const failed = await db
    .selectFrom('scan_plans')
    .innerJoin('scans', 'scans.id', 'scan_plans.scan_id')
    .select('screenshot')
    .where((eb) => eb.and({ scan_id: scanId, reason_code: 'sign-in-failed' }))
    .executeTakeFirst();
  if (failed?.screenshot) {
    const content = [Buffer.from(failed.screenshot, 'base64')];
    files.set(SIGN_IN_SCREENSHOT, async () => ({
      name: SIGN_IN_SCREENSHOT,
      mediaType: 'image/png',
      content,
    }));
  }
  if (!withInputs) return files;

  const { wordlist, scriptFiles, apiDescriptions, apiParts, templates } = await loadPlan(store, scanId);
  const inputs = [wordlist, ...scriptFiles, ...apiDescriptions, ...apiParts, ...templates].filter(
    (file) => file !== null && 'content' in file,
  );
  for (const [index, { name, content }] of inputs.entries()) {
    addText(`input-${index + 1}-${safeFileName(name)}`, FORMATS.text.mediaType, () => content);
  }
  return files;
}
