import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Api } from '../../core/api/context.js';
import { STATUS_COLUMNS } from '../../core/results/formats/export/common/finding-rows.js';
import { findingAsText } from '../../core/results/formats/export/finding-text.js';
import { toJson } from '../../core/results/formats/export/json.js';
import type { FindingDetail } from '../../core/shared/contracts/finding.js';
import {
  findingFilterSchema,
  manualFindingSchema,
  triageSchema,
} from '../../core/shared/contracts/triage.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { cannotWrite } from '../../core/shared/support/file-errors.js';
import { validate } from '../../core/shared/support/validate.js';
import { printListing } from '../output/listing.js';
import { type Flags, itemsOf, numberOf, textOf, wordOf } from '../support/options.js';
import { attachmentsIn } from '../support/read-input.js';
import { print, tell } from '../support/terminal.js';
import { projectInView } from '../workspace/choose.js';
import { callInProject, callOnce, inWorkspace } from '../workspace/open.js';
import { everyPage, sourcesOf } from '../workspace/workspace.js';

export async function list(_: string[], flags: Flags): Promise<void> {
  const { assignee, check, source, host, search, overdue } = flags;
  const given = {
    ...{ assignee, check, source, host, search, overdue },
    status: itemsOf(flags.status)?.map(wordOf),
    severity: itemsOf(flags.severity)?.map(wordOf),
    limit: numberOf(flags.limit),
  };
  const { limit, ...filter } = validate(
    findingFilterSchema,
    { ...given, sort: wordOf(flags.sort), order: wordOf(flags.order) },
    'filter',
  );
  const items = await inWorkspace(flags, async (api, name) => {
    const project = (await projectInView(api, name)).id;
    return everyPage(
      async (paging) => (await api.call('listFindings', { project, ...filter, ...paging })).findings,
      limit,
    );
  });
  const isFiltered = Object.values(given).some((value) => value !== undefined);
  const whenEmpty = isFiltered
    ? 'No finding fits.'
    : 'The project has no findings. "parapet scans list" shows what was tested.';
  await printListing(flags, { items, columns: STATUS_COLUMNS, whenEmpty });
}

export function show([id = '']: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api) => {
    const finding = await api.call('getFinding', { id, project: flags.project });
    await printFinding(finding, flags);
    const folder = textOf(flags.saveAttachments);
    if (folder !== undefined) await saveAttachments(api, finding, folder);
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
  const attachments = await attachmentsIn(flags);
  if (attachments.length === 0 && Object.values(wish).every((value) => value === undefined)) {
    throw new ParapetError('Nothing to change. See "parapet findings set --help".');
  }
  const change = {
    ...validate(triageSchema, wish, 'change'),
    findings: given,
    project: flags.project,
    attachments,
  };
  const { findings: items } = await callOnce(flags, 'triageFindings', change);
  await printListing(flags, { items, columns: STATUS_COLUMNS });
  if (wish.status === 'resolved' && items.some(({ verified, step }) => !verified && step !== null)) {
    tell(`To verify the fix: parapet retest ${items.map(({ id }) => id).join(' ')}`);
  }
}

export async function add(_: string[], flags: Flags): Promise<void> {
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
  const input = { ...finding, attachments: await attachmentsIn(flags) };
  await printFinding(await callInProject(flags, 'addFinding', input), flags);
}

function printFinding(finding: FindingDetail, flags: Flags): Promise<void> {
  if (flags.format === 'json') return print(toJson(finding));
  const isText = flags.format === undefined || flags.format === 'table';
  return isText
    ? print(findingAsText(finding))
    : printListing(flags, { items: [finding], columns: STATUS_COLUMNS });
}

async function saveAttachments(api: Api, { attachments }: FindingDetail, folder: string): Promise<void> {
  for (const { id, name } of attachments) {
    const isNameShared = attachments.some((other) => other.id !== id && other.name === name);
    const path = join(folder, isNameShared ? `${id}-${name}` : name);
    const content = await sourcesOf(api).attachment(id);
    try {
      await mkdir(folder, { recursive: true });
      await writeFile(path, content, { mode: 0o600, flag: 'wx' });
    } catch (error) {
      throw cannotWrite(path, error);
    }
    tell(`Saved ${path}`);
  }
}
