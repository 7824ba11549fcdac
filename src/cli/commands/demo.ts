import { once } from 'node:events';
import { startDemoSite } from '../../core/features/demo/demo-site.js';
import { type PracticeSite, startPracticeSite } from '../../core/features/demo/site.js';
import { ownerAtFolder } from '../../core/results/scans/requester.js';
import { submitPracticeScan } from '../../core/results/scans/submit.js';
import { LOCAL, parseSettings } from '../config/keys.js';
import { type Output, planOutput } from '../output/output.js';
import { follow } from '../scanning/follow.js';
import { EXIT } from '../support/exit.js';
import { interruptible } from '../support/interrupt.js';
import type { Flags } from '../support/options.js';
import { print, tell } from '../support/terminal.js';
import { openFolder } from '../workspace/folder.js';
import { withWorkspace } from '../workspace/open.js';
import type { Workspace } from '../workspace/workspace.js';

/** The demo reads no settings, so that nothing can point it away from its own two ports. Only `--server` moves it. */
export async function demo(_: string[], flags: Flags): Promise<number> {
  const output = planOutput(flags);
  const { server = LOCAL } = parseSettings({ server: flags.server }, () => '--server');
  if (server !== LOCAL && !flags.serve) {
    return withWorkspace({ server }, async (workspace) =>
      show(workspace, (await workspace.call('startPracticeScan', {})).id, output),
    );
  }

  return flags.serve ? serve() : scanHere(flags.project, output);
}

async function serve(): Promise<number> {
  const site = await startPracticeSite();
  try {
    await print(site.origins.map((origin) => `${origin}\n`).join(''));
    tell('The practice site is running. Ctrl-C stops it.');
    await interruptible((signal) => once(signal, 'abort'));
    return EXIT.interrupted;
  } finally {
    site.close();
  }
}

async function scanHere(project: string | undefined, output: Output): Promise<number> {
  const folder = await openFolder();
  let site: PracticeSite | undefined;
  try {
    site = await startDemoSite(folder.store.db);
    tell(`Scanning a practice site with deliberate weaknesses, at ${site.origins.join(' and ')}.`);
    return await show(
      folder,
      await submitPracticeScan(folder.store, site.origins, ownerAtFolder(), project),
      output,
    );
  } finally {
    site?.close();
    await folder.close();
  }
}

async function show(workspace: Workspace, scanId: string, output: Output): Promise<number> {
  const exitCode = await follow(workspace, { scanId, ownsScan: true, output, policy: {} });
  tell(
    '',
    `The proof of each finding: parapet report ${scanId} -f json`,
    'Scan a server of your own: parapet scan http://localhost:3000',
  );
  return exitCode;
}
