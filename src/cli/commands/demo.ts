import { once } from 'node:events';
import { startPracticeSite } from '../../core/practice/site.js';
import { DEMO_PROJECT, ensureProject } from '../../core/projects/projects.js';
import { runScan } from '../../core/scans/run-scan.js';
import { submitScan } from '../../core/scans/submit.js';
import { withStore } from '../../core/store/store.js';
import { EXIT } from '../exit.js';
import { follow } from '../follow.js';
import { interruptible } from '../interrupt.js';
import type { Flags } from '../options.js';
import { planOutput } from '../output.js';
import { print, tell } from '../terminal.js';

/** It reads no settings, so that nothing can point it away from its own two ports. */
export async function demo(_: string[], flags: Flags): Promise<number> {
  const output = planOutput(flags);
  const site = await startPracticeSite();
  try {
    if (flags.serve) {
      await print(site.origins.map((origin) => `${origin}\n`).join(''));
      tell('The practice site is running. Ctrl-C stops it.');
      await interruptible((signal) => once(signal, 'abort'));
      return EXIT.interrupted;
    }

    tell(`Scanning a practice site with deliberate weaknesses, at ${site.origins.join(' and ')}.`);
    return await withStore(async (store) => {
      const project = flags.project ?? (await ensureProject(store.db, DEMO_PROJECT)).name;
      const scanId = await submitScan(store, {
        project,
        browser: false,
        narrative: false,
        targets: site.origins.map((origin) => new URL(origin).host),
      });
      const updates = (signal: AbortSignal) => runScan(store, scanId, signal);
      const exitCode = await follow(store.db, { scanId, updates, ownsScan: true, output, policy: {} });
      tell(
        '',
        `The proof of each finding: parapet report ${scanId} -f json`,
        'Scan a server of your own: parapet scan http://localhost:3000',
      );
      return exitCode;
    });
  } finally {
    site.close();
  }
}
