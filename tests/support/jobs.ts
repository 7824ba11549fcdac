import { JOBS } from '../../src/core/api/jobs/registry.js';
import type { JobKind } from '../../src/core/platform/jobs/job.js';
import type { Store } from '../../src/core/platform/store/store.js';
import type { WarningStatus } from '../../src/core/shared/contracts/warning.js';
import { newId } from '../../src/core/shared/support/text.js';
import type { CallName } from '../../src/index.js';
import type { Flaw as ToolFlaw } from '../labs/tool-reports.js';
import { nucleiLines } from '../labs/tool-reports.js';
import { fileOf, type installation } from './server.js';

/** Runs a job once, as its process would, and gives the time when it is next due. */
export async function runJob(store: Store, kind: JobKind, subject = ''): Promise<string | null> {
  return (await JOBS[kind]())({ store, signal: new AbortController().signal }, subject);
}

/** A project of the folder's owner, whose jobs the test runs itself. */
export async function estateIn(base: Awaited<ReturnType<typeof installation>>) {
  const { id: project } = await base.folder.call('createProject', { name: `estate ${newId()}` });
  return {
    project,
    call: (name: CallName, input: object = {}): Promise<any> =>
      base.folder.call(name, { project, ...input } as never),
    run: (kind: JobKind, subject = project) => runJob(base.store, kind, subject),
    report: (...flaws: ToolFlaw[]) =>
      base.folder.call('importResults', { project }, fileOf(nucleiLines(flaws))),
    warnings: async (status?: WarningStatus[]) =>
      (await base.folder.call('listThreats', { project, status })).threats,
  };
}
