import { hostname, uptime } from 'node:os';
import system from 'systeminformation';
import { CONNECTOR } from '../../shared/catalogue/monitoring.js';
import { type Metrics, metricsSchema } from '../../shared/contracts/monitoring.js';
import { truncate } from '../../shared/support/text.js';

const TIMEOUT_MS = 5000;

const { shape } = metricsSchema;

/** This machine's figures. Load and traffic are means since the last call, so the first gives no traffic. */
export async function measure(): Promise<Metrics> {
  const [load, memory, disks, interfaces, os, users] = await Promise.all([
    ask('load', () => system.currentLoad()),
    ask('memory', () => system.mem()),
    ask('disks', () => system.fsSize()),
    // Of the interface with the default route: bridges and tunnels would count the same bytes again.
    ask('traffic', () => system.networkStats()),
    ask('os', () => system.osInfo()),
    ask('users', () => system.users()),
  ]);
  // A read-only file system, such as a snap or a disc, is always full.
  const uses = (disks ?? []).filter(({ rw, size }) => rw !== false && size > 0).map(({ use }) => use);
  const [traffic] = interfaces ?? [];
  const names = [...new Set(users?.map(({ user }) => truncate(user, 100)))];
  const release = [os?.distro, os?.release].filter((part) => part && part !== 'unknown').join(' ');
  return {
    cpu_usage: figure('cpu_usage', load?.currentLoad),
    memory_usage: figure('memory_usage', memory && (100 * (memory.total - memory.available)) / memory.total),
    disk_usage: figure('disk_usage', Math.max(...uses)),
    network_in: figure('network_in', traffic?.rx_sec),
    network_out: figure('network_out', traffic?.tx_sec),
    uptime: figure('uptime', Math.floor(uptime())),
    hostname: truncate(hostname(), 255),
    os: truncate(release || process.platform, 200),
    logged_users: names.sort().slice(0, CONNECTOR.usersListed),
  };
}

const unanswered = new Set<string>();

/** A query that hangs, as on a dead network share, neither delays the report nor is started a second time. */
async function ask<Answer>(what: string, question: () => Promise<Answer>): Promise<Answer | undefined> {
  if (unanswered.has(what)) return undefined;
  unanswered.add(what);
  let timer: NodeJS.Timeout | undefined;
  const answer = question()
    .catch(() => undefined)
    .finally(() => unanswered.delete(what));
  const patience = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), TIMEOUT_MS);
  });
  return Promise.race([answer, patience]).finally(() => clearTimeout(timer));
}

/** Null for an impossible value, such as the traffic across a counter reset. */
function figure(
  name: Exclude<keyof Metrics, 'hostname' | 'os' | 'logged_users'>,
  value: number | null | undefined,
): number | null {
  return shape[name].safeParse(typeof value === 'number' ? Math.round(value * 10) / 10 : null).data ?? null;
}
