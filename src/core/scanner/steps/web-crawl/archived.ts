import { destinationOf } from '../../../platform/net/host.js';
import type { Observation } from '../../../shared/contracts/observations.js';
import { REDACTED } from '../../../shared/redaction/redact.js';
import type { Notebook } from '../../engine/notebook.js';
import type { StepContext } from '../../engine/step.js';
import { MASK } from '../../secrets/credentials.js';
import { visitOf } from '../../web/crawl/visit.js';
import { fetchTask } from './fetch-task.js';

/** Keeps archived paths from using up --max-pages. */
const PATHS_A_HOST = 500;

interface HostHistory {
  paths: Set<string>;
  liveOrigins: Set<string>;
}

const historiesByScan = new WeakMap<Notebook, Map<string, HostHistory>>();

/**
 * Tries archived paths on those origins of their host that the crawl has reached, whichever of the two is
 * learnt first. The scheme of an old capture is often no longer served.
 */
export function followArchive({ kind, data }: Observation, work: StepContext): void {
  if (!work.plan.steps.includes('passive_recon')) return;
  if (kind === 'url' && data.status !== null) {
    const { host, origin } = new URL(data.url);
    const { paths, liveOrigins } = historyOf(host, work);
    if (liveOrigins.has(origin)) return;
    liveOrigins.add(origin);
    for (const path of paths) visit(origin + path, work);
  } else if (kind === 'archived_url' && !heldSecret(data.url)) {
    const { host, pathname, search } = new URL(data.url);
    const { paths, liveOrigins } = historyOf(host, work);
    if (paths.size >= PATHS_A_HOST) return;
    paths.add(pathname + search);
    for (const origin of liveOrigins) visit(origin + pathname + search, work);
  }
}

/** A URL that held a secret, such as a password-reset link, is never requested. */
function heldSecret(url: string): boolean {
  return url.includes(MASK) || url.includes(REDACTED);
}

function visit(url: string, work: StepContext): void {
  if (!work.scope.check(destinationOf(new URL(url))))
    work.enqueue(fetchTask, visitOf(url, 'found', { depth: 1 }));
}

/** @param host With its port, unless that is the usual one. */
function historyOf(host: string, { notes }: StepContext): HostHistory {
  const histories = historiesByScan.get(notes) ?? new Map<string, HostHistory>();
  historiesByScan.set(notes, histories);
  const history = histories.get(host) ?? { paths: new Set(), liveOrigins: new Set() };
  histories.set(host, history);
  return history;
}
