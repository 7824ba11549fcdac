import { DUTIES, type DutyKind } from '../../src/core/api/jobs/registry.js';
import type { Store } from '../../src/core/platform/store/store.js';
import type { WarningStatus } from '../../src/core/shared/contracts/warning.js';
import { newId } from '../../src/core/shared/support/text.js';
import type { CallName } from '../../src/index.js';
import type { Flaw as ToolFlaw } from '../labs/tool-reports.js';
import { nucleiLines } from '../labs/tool-reports.js';
import { fileOf, type installation } from './server.js';
/** Runs a duty once, as its process would, and gives the time when it is next due. */
export async function runDuty(store: Store, kind: DutyKind, subject = ''): Promise<string | null> {
  return (await DUTIES[kind]())({ store, signal: new AbortController().signal }, subject);
}

/** A project of the folder's owner, whose duties the test runs itself. */
export async function estateIn(base: Awaited<ReturnType<typeof installation>>) {
  const { id: project } = await base.folder.call('createProject', { name: `estate ${newId()}` });
  return {
    project,
    call: (name: CallName, input: object = {}): Promise<any> =>
      base.folder.call(name, { project, ...input } as never),
    run: (kind: DutyKind, subject = project) => runDuty(base.store, kind, subject),
    report: (...flaws: ToolFlaw[]) =>
      base.folder.call('importResults', { project }, fileOf(nucleiLines(flaws))),
    warnings: async (status?: WarningStatus[]) =>
      (await base.folder.call('listThreats', { project, status })).threats,
  };
}
