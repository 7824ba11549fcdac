import { accessSync, constants, statSync } from 'node:fs';
import { withStore } from '../../core/api/open-store.js';
import { acceptKey, tryKey } from '../../core/features/admin/try-key.js';
import { configuredModel, describeModel } from '../../core/platform/external/language-model.js';
import { findChromium } from '../../core/platform/net/browser/find-chromium.js';
import { socketCapacity } from '../../core/platform/net/socket-budget.js';
import { createHome, homeFolder } from '../../core/platform/store/home.js';
import { versionOf } from '../../core/platform/store/migrate.js';
import { vaultIn } from '../../core/platform/store/vault.js';
import { feedStatuses, isBehind } from '../../core/scanner/intel/status.js';
import { messageOf, ParapetError } from '../../core/shared/support/errors.js';
import { compareNaturally, plural, shellQuote } from '../../core/shared/support/text.js';
import { MINIMUM_NODE, VERSION } from '../../core/shared/support/version.js';
import { loadLayers } from '../config/layers.js';
import { printListing } from '../output/listing.js';
import { EXIT } from '../support/exit.js';
import type { Flags } from '../support/options.js';

const SOCKETS_FOR_FULL_SPEED = 500;

interface Diagnosis {
  status: 'ok' | 'warning' | 'error';
  detail: string;
}

const EXAMINATIONS: Record<string, (flags: Flags) => Diagnosis | Promise<Diagnosis>> = {
  Parapet: () => ({ status: 'ok', detail: VERSION }),

  Node() {
    const version = process.versions.node;
    if (compareNaturally(version, MINIMUM_NODE) >= 0) return { status: 'ok', detail: version };
    return { status: 'error', detail: `${version} is too old; Parapet needs ${MINIMUM_NODE} or later` };
  },

  'Data folder'() {
    const home = homeFolder();
    createHome(home);
    accessSync(home, constants.W_OK);
    const isPrivate = process.platform === 'win32' || (statSync(home).mode & 0o077) === 0;
    return isPrivate
      ? { status: 'ok', detail: home }
      : { status: 'warning', detail: `Others can open it: chmod 700 ${shellQuote(home)}` };
  },

  Database: () =>
    withStore(async ({ db, location }) => ({
      status: 'ok',
      detail: `${location}, format ${await versionOf(db)}`,
    })),

  async Encryption() {
    const [status, detail] = await withStore(tryKey);
    return { status, detail };
  },

  async Settings(flags) {
    const layers = await loadLayers({ config: flags.config });
    const used = layers.filter(({ settings }) =>
      Object.values(settings).some((value) => value !== undefined),
    );
    return { status: 'ok', detail: used.map(({ source }) => source).join(', ') || 'Defaults' };
  },

  Browser() {
    const path = findChromium();
    return path
      ? { status: 'ok', detail: path }
      : { status: 'warning', detail: 'No Chromium: pages are not rendered, and DOM XSS is not tested' };
  },

  async 'Language model'() {
    const model = await withStore(({ db }) => configuredModel(db));
    if (!model) return { status: 'ok', detail: 'None: rules write the analysis' };
    const key = model.key === null ? 'without a key' : 'with a key';
    return { status: 'ok', detail: `${describeModel(model)}, ${key}; not contacted` };
  },

  async 'Vulnerability data'() {
    const feeds = await withStore(({ db }) => feedStatuses(db));
    const ages = feeds.flatMap(({ name, age_days }) =>
      age_days === null ? [] : `${name} (${plural(age_days, 'day')} old)`,
    );
    const wanting = feeds.filter(isBehind);
    if (wanting.length === 0) return { status: 'ok', detail: ages.join(', ') };
    const lacks = wanting.map(({ id, state }) => `${id} ${state}`).join(', ');
    return { status: 'warning', detail: `${ages.join(', ')}; ${lacks}: run "parapet feeds update"` };
  },

  Sockets() {
    const sockets = socketCapacity();
    if (sockets >= SOCKETS_FOR_FULL_SPEED) return { status: 'ok', detail: `${sockets} at once` };
    return {
      status: 'warning',
      detail: `Only ${sockets} at once, which slows port scans; raise "ulimit -n"`,
    };
  },
};

/** Before the store is opened, since an upgrade of it may need the key. */
async function makeNewKey(): Promise<void> {
  const home = homeFolder();
  createHome(home);
  const vault = vaultIn(home);
  if (vault.hasKey)
    throw new ParapetError('There is a key already. --new-key only replaces one that is lost.');
  vault.ensureKey();
  await withStore(acceptKey);
}

export async function doctor(_: string[], flags: Flags): Promise<number> {
  if (flags.newKey) await makeNewKey();
  const items: (Diagnosis & { check: string })[] = [];
  for (const [check, examine] of Object.entries(EXAMINATIONS)) {
    try {
      items.push({ check, ...(await examine(flags)) });
    } catch (error) {
      items.push({ check, status: 'error', detail: messageOf(error) });
    }
  }
  await printListing(flags, {
    items,
    columns: {
      Check: ({ check }) => check,
      Status: ({ status }) => status,
      Detail: ({ detail }) => detail,
    },
  });
  return items.some(({ status }) => status === 'error') ? EXIT.error : EXIT.done;
}
