import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../../core/catalogue/limits.js';
import type { FindingDetail } from '../../core/contracts/finding.js';
import { findingFilterSchema, manualFindingSchema, triageSchema } from '../../core/contracts/triage.js';
import { contentOfAttachment, type Upload } from '../../core/findings/attachments.js';
import { addManualFinding } from '../../core/findings/manual.js';
import { getFindingDetail, getFindings, listFindings } from '../../core/findings/queries.js';
import { triage } from '../../core/findings/triage.js';
import { STATUS_COLUMNS } from '../../core/formats/export/finding-rows.js';
import { findingAsText } from '../../core/formats/export/finding-text.js';
import { toJson } from '../../core/formats/export/json.js';
import { getProject } from '../../core/projects/projects.js';
import type { Database } from '../../core/store/sql.js';
import { withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { ownerName } from '../../core/support/owner.js';
import { validate } from '../../core/support/validate.js';
import { chooseFindings, projectInView } from '../choose.js';
import { loadSettings } from '../config/layers.js';
import { printListing } from '../listing.js';
import { type Flags, itemsOf, numberOf, textOf, textsOf, wordOf } from '../options.js';
import { cannotWrite } from '../output.js';
import { readInput } from '../read-input.js';
import { print, tell } from '../terminal.js';

export async function list(_: string[], flags: Flags): Promise<void> {
  const { project } = await loadSettings({ project: flags.project, config: flags.config });
  const { assignee, check, source, host, search, overdue } = flags;
  const given = {
    ...{ assignee, check, source, host, search, overdue },
    status: itemsOf(flags.status)?.map(wordOf),
    severity: itemsOf(flags.severity)?.map(wordOf),
    limit: numberOf(flags.limit),
  };
  const filter = validate(findingFilterSchema, given, 'filter');
  const items = await withStore(async ({ db }) => listFindings(db, await projectInView(db, project), filter));
  const isFiltered = Object.values(given).some((value) => value !== undefined);
  const whenEmpty = isFiltered
    ? 'No finding fits.'
    : 'The project has no findings. "parapet scans list" shows what was tested.';
  await printListing({ items, columns: STATUS_COLUMNS, whenEmpty }, flags);
}

export function show(given: string[], flags: Flags): Promise<void> {
  return withStore(async ({ db }) => {
    const [id = ''] = await chooseFindings(db, given, flags);
    const finding = await getFindingDetail(db, id);
    await printFinding(finding, flags);
    const folder = textOf(flags.saveAttachments);
    if (folder !== undefined) await saveAttachments(db, finding, folder);
  });
}

export async function set(given: string[], flags: Flags): Promise<void> {
  const { until, reason, note } = flags;
  const wish = {
    ...{ until, reason, note },
    status: wordOf(flags.status),
    severity: wordOf(flags.severity),
    assignee: flags.assignee === '' || flags.unassign ? null : flags.assignee,
  };
  const uploads = await uploadsOf(flags);
  if (uploads.length === 0 && Object.values(wish).every((value) => value === undefined)) {
    throw new ParapetError('Nothing to change. See "parapet findings set --help".');
  }
  const items = await withStore(async ({ db }) => {
    const ids = await chooseFindings(db, given, flags);
    await triage(db, ids, validate(triageSchema, wish, 'change'), { actor: ownerName(), uploads });
    return getFindings(db, ids);
  });
  await printListing({ items, columns: STATUS_COLUMNS }, flags);
  if (wish.status === 'resolved' && items.some(({ verified, step }) => !verified && step !== null)) {
    tell(`To verify the fix: parapet retest ${items.map(({ id }) => id).join(' ')}`);
  }
}

export async function add(_: string[], flags: Flags): Promise<void> {
  const { project } = await loadSettings({ project: flags.project, config: flags.config });
  const { title, location, parameter, description, evidence, remediation } = flags;
  const given = {
    ...{ title, location, parameter, description, evidence, remediation },
    severity: wordOf(flags.severity),
    confidence: wordOf(flags.confidence),
    cwe: itemsOf(flags.cwe)?.map((id) => numberOf(id.replace(/^cwe-?/i, ''))),
    cve: itemsOf(flags.cve)?.map((id) => id.toUpperCase()),
    cvss: numberOf(flags.cvss),
  };
  const finding = validate(manualFindingSchema, given, 'finding');
  const uploads = await uploadsOf(flags);
  await withStore(async ({ db }) => {
    const id = await addManualFinding(db, (await getProject(db, project)).id, finding, {
      actor: ownerName(),
      uploads,
    });
    await printFinding(await getFindingDetail(db, id), flags);
  });
}

function printFinding(finding: FindingDetail, flags: Flags): Promise<void> {
  if (flags.format === 'json') return print(toJson(finding));
  const isText = flags.format === undefined || flags.format === 'table';
  return isText
    ? print(findingAsText(finding))
    : printListing({ items: [finding], columns: STATUS_COLUMNS }, flags);
}

function uploadsOf(flags: Flags): Promise<Upload[]> {
  const paths = textsOf(flags.attach) ?? [];
  return Promise.all(
    paths.map(async (name) => ({ name, content: await readInput(name, LIMITS.attachmentBytes) })),
  );
}

async function saveAttachments(db: Database, { attachments }: FindingDetail, folder: string): Promise<void> {
  for (const { id, name } of attachments) {
    const isNameShared = attachments.some((other) => other.id !== id && other.name === name);
    const path = join(folder, isNameShared ? `${id}-${name}` : name);
    const content = await contentOfAttachment(db, id);
    try {
      await mkdir(folder, { recursive: true });
      await writeFile(path, content, { mode: 0o600, flag: 'wx' });
    } catch (error) {
      throw new ParapetError(cannotWrite(path, error));
    }
    tell(`Saved ${path}`);
  }
}
