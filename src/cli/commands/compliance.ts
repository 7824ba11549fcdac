import type { Api } from '../../core/api/context.js';
import { dayOf, minuteOf } from '../../core/shared/catalogue/units.js';
import { API } from '../../core/shared/contracts/api/index.js';
import {
  COMPLIANCE_STATUS_NAMES,
  type Framework,
  frameworkIdSchema,
  NO_CERTIFICATION,
  percentOf,
  type Requirement,
  SNAPSHOT_FORMATS,
  type Snapshot,
  type SnapshotFormat,
  statusNameOf,
} from '../../core/shared/contracts/compliance.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { assertWritable } from '../../core/shared/support/file-errors.js';
import { pluck } from '../../core/shared/support/objects.js';
import { listSome } from '../../core/shared/support/text.js';
import { validate } from '../../core/shared/support/validate.js';
import { type Listing, printListing } from '../output/listing.js';
import { saveDownload } from '../output/output.js';
import { type Flags, textsOf, wordOf } from '../support/options.js';
import { attachmentsIn } from '../support/read-input.js';
import { print, tell } from '../support/terminal.js';
import { callInProject, inWorkspace } from '../workspace/open.js';
import { everyPage } from '../workspace/workspace.js';

export async function status([name]: string[], flags: Flags): Promise<void> {
  const only = validate(frameworkIdSchema.optional(), name?.toLowerCase(), 'framework');
  const { frameworks, score } = await callInProject(flags, 'getCompliance', {});
  const chosen = frameworks.filter(({ id, is_enabled }) => (only ? id === only : is_enabled));
  if (only && flags.format !== 'json') {
    const wanted = [only, ...(chosen[0]?.summarises ?? [])];
    await printRequirements(
      frameworks.filter(({ id }) => wanted.includes(id)).flatMap(({ requirements }) => requirements),
      flags,
    );
  } else {
    await printFrameworks(chosen, flags);
  }
  tell(`${only ? '' : `Overall: ${percentOf(score)}. `}${NO_CERTIFICATION}`);
}

function printFrameworks(items: Framework[], flags: Flags): Promise<void> {
  const columns: Listing<Framework>['columns'] = {
    Id: ({ id }) => id,
    Framework: ({ name }) => name,
    Status: statusNameOf,
    Score: ({ score }) => (score === null ? '' : `${score}%`),
    Assessed: ({ assessed, total }) => `${assessed} of ${total}`,
  };
  return printListing(flags, { items, columns });
}

function printRequirements(items: Requirement[], flags: Flags): Promise<void> {
  const columns: Listing<Requirement>['columns'] = {
    Id: ({ id }) => id,
    Requirement: ({ title }) => title,
    Status: ({ status }) => COMPLIANCE_STATUS_NAMES[status],
    Findings: ({ findings }) => listSome(pluck(findings, 'id'), 2),
  };
  return printListing(flags, { items, columns });
}

export async function attest([framework, requirement]: string[], flags: Flags): Promise<void> {
  const attestation = { status: wordOf(flags.status), statement: flags.statement, valid_until: flags.until };
  const files = await attachmentsIn(flags);
  const change = {
    attestation: Object.values(attestation).some(Boolean) ? attestation : undefined,
    assignee: flags.assignee,
    due_date: flags.due,
    note: flags.note,
    files: files.length > 0 ? files : undefined,
  };
  if (!Object.values(change).some(Boolean))
    throw new ParapetError('Nothing to record. Give --status with --statement, or see --help.');
  const input = validate(
    API.updateRequirement.input,
    { ...change, framework: framework?.toLowerCase(), requirement },
    'option',
  );
  const { id, status, reason } = await callInProject(flags, 'updateRequirement', input);
  tell(`${id}: ${COMPLIANCE_STATUS_NAMES[status]}. ${reason}`);
}

export function snapshot(_: string[], flags: Flags): Promise<void> {
  const outputs = outputsIn(flags);
  return inWorkspace(flags, async (api, project) => {
    const { id } = await api.call('takeSnapshot', { project });
    await print(`${id}\n`);
    await saveSnapshot(api, id, outputs);
  });
}

export async function snapshots(_: string[], flags: Flags): Promise<void> {
  const items = await inWorkspace(flags, (api, project) =>
    everyPage(async (paging) => (await api.call('listSnapshots', { project, ...paging })).snapshots),
  );
  const columns: Listing<Snapshot>['columns'] = {
    Id: ({ id }) => id,
    'Taken (UTC)': ({ taken_at }) => minuteOf(taken_at),
    By: ({ taken_by }) => taken_by ?? 'the schedule',
    Score: ({ score }) => percentOf(score),
  };
  await printListing(flags, {
    items,
    columns,
    whenEmpty: 'No snapshots. Take one with "parapet compliance snapshot".',
  });
}

export function report([id = '']: string[], flags: Flags): Promise<void> {
  const outputs = outputsIn(flags);
  return inWorkspace(flags, (api) => saveSnapshot(api, id, outputs));
}

export function pack([path = '']: string[], flags: Flags): Promise<void> {
  const period = validate(
    API.downloadAuditPack.input,
    { from: flags.from, to: flags.to ?? dayOf() },
    'option',
  );
  return inWorkspace(flags, async (api, project) =>
    saveDownload(path, await api.call('downloadAuditPack', { ...period, project })),
  );
}

type Outputs = { path: string; format: SnapshotFormat }[];

async function saveSnapshot(api: Api, id: string, outputs: Outputs): Promise<void> {
  for (const { path, format } of outputs)
    await saveDownload(path, await api.call('downloadSnapshot', { id, format }));
}

function outputsIn(flags: Flags): Outputs {
  return (textsOf(flags.output) ?? []).map((path) => {
    const format = SNAPSHOT_FORMATS.find((ending) => path.toLowerCase().endsWith(`.${ending}`));
    if (!format) throw new ParapetError(`${path} must end in .${SNAPSHOT_FORMATS.join(', .')}.`);
    assertWritable(path);
    return { path, format };
  });
}
