import { join } from 'node:path';
import { openStore } from '../../src/core/api/open-store.js';
import { createScan } from '../../src/core/results/scans/lifecycle.js';
import { buildReport } from '../../src/core/results/scans/report.js';
import { planRetests } from '../../src/core/results/scans/retest.js';
import { buildRetestReport } from '../../src/core/results/scans/retest-report.js';
import { runScan } from '../../src/core/results/scans/run-scan.js';
import { submitScan } from '../../src/core/results/scans/submit.js';
import type { Finding, Report, ScanRequest } from '../../src/index.js';
import { getProject } from './projects.js';
import { atEnd, scratchFolder } from './resources.js';

/** A fresh store, with scans and retests that run in this process. */
export async function engagement(databaseUrl?: string) {
  const store = await openStore({ home: join(scratchFolder(), 'new'), databaseUrl });
  atEnd(store.close);
  const { db } = store;

  async function run(id: string): Promise<Report> {
    for await (const _ of runScan(store, id));
    return buildReport(db, id);
  }

  async function scan(target: string | string[], steps: string[], rest: Partial<ScanRequest> = {}) {
    return run(await submitScan(store, { targets: [target].flat(), steps, ...rest }));
  }

  async function retest(findings: readonly Finding[]): Promise<Finding[]> {
    const ids = findings.map(({ id }) => id);
    const scanIds: string[] = [];
    for (const plan of await planRetests(store, ids))
      scanIds.push((await run(await createScan(store, plan))).scan.id);
    const project = await getProject(db);
    return (await buildRetestReport(db, project.id, ids, scanIds)).findings;
  }

  async function verdicts(findings: readonly Finding[]) {
    return (await retest(findings)).map((finding) => finding.retest?.verdict);
  }

  return { store, db, run, scan, retest, verdicts };
}
