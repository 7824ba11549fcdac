// One process has a port, and any scan of the installation may be waiting for what arrives there. So a listener
// stores the calls that are not its own, and says in the store that it is alive.

import { DAY_MS } from '../../shared/catalogue/units.js';
import { codeOf, messageOf, ParapetError } from '../../shared/support/errors.js';
import { type Database, fromNow, now } from '../store/sql.js';
import type { Store } from '../store/store.js';
import { type CallbackAddress, callbackAddressSchema, formatCallback } from './address.js';
import { type Call, callSchema, listen } from './listener.js';
import { Tokens } from './tokens.js';

const BEAT_MS = 3000;
const LEASE_MS = 15_000;
const KEPT_MS = 30 * DAY_MS;

/** The listener could not be started. */
export class ListenError extends ParapetError {
  readonly isInUse: boolean;

  constructor(address: CallbackAddress, cause: unknown) {
    const isInUse = codeOf(cause) === 'EADDRINUSE';
    const why = isInUse ? 'another program has the port' : messageOf(cause);
    super(`The callback listener cannot start at ${formatCallback(address)}: ${why}`);
    this.isInUse = isInUse;
  }
}

export interface Relay {
  /** With the port that was taken. */
  address: CallbackAddress;
  close(): Promise<void>;
}

interface RelayOptions {
  /** Returns true for a call that it has dealt with, which is then not stored. */
  take?(call: Call): boolean;
  /** It lasts as long as a server, and serves the scans that name no address. */
  isServer?: boolean;
}

/** Listens for every scan of the installation. */
export async function startRelay(
  { db, vault }: Store,
  wanted: CallbackAddress,
  { take, isServer = false }: RelayOptions = {},
): Promise<Relay> {
  let writing: Promise<unknown> = Promise.resolve();
  // While the store is down a scan stops by itself, and what cannot be stored is lost.
  const write = (change: () => Promise<unknown>): void => {
    writing = writing.then(change).catch(() => {});
  };
  const waiting = new Set<string>();
  const onCall = (call: Call): void => {
    const key = `${call.token} ${call.protocol}`;
    if (take?.(call) || waiting.has(key)) return;
    waiting.add(key);
    write(() => storeCall(db, call).finally(() => waiting.delete(key)));
  };
  const listener = await listen(wanted, new Tokens(vault), onCall).catch((error: unknown) => {
    throw new ListenError(wanted, error);
  });

  const address = { ...wanted, port: listener.port };
  const key = JSON.stringify(address);
  const beat = (): void => {
    const row = { is_server: isServer ? 1 : 0, expires_at: fromNow(LEASE_MS) } as const;
    const insert = db.insertInto('callback_listeners').values({ address: key, ...row });
    write(() => insert.onConflict((conflict) => conflict.column('address').doUpdateSet(row)).execute());
  };
  write(() => db.deleteFrom('callback_calls').where('at', '<', fromNow(-KEPT_MS)).execute());
  write(() => db.deleteFrom('callback_listeners').where('expires_at', '<', now()).execute());
  beat();
  await writing;
  const timer = setInterval(beat, BEAT_MS).unref();
  return {
    address,
    async close() {
      clearInterval(timer);
      // The row goes first, or it could be that of whoever takes the port next.
      write(() => db.deleteFrom('callback_listeners').where('address', '=', key).execute());
      await writing;
      listener.close();
      await writing;
    },
  };
}

/** Whether some process of the installation listens at this address. */
export async function isRelayed(db: Database, address: CallbackAddress): Promise<boolean> {
  return (await liveListeners(db).where('address', '=', JSON.stringify(address)).execute()).length > 0;
}

/** Where a running server listens for its scans. */
export async function serverCallback(db: Database): Promise<CallbackAddress | null> {
  const row = await liveListeners(db).where('is_server', '=', 1).orderBy('address').executeTakeFirst();
  return row ? callbackAddressSchema.parse(JSON.parse(row.address)) : null;
}

/** The stored calls whose tokens begin so. */
export async function relayedCalls(db: Database, prefix: string): Promise<Call[]> {
  const rows = await db
    .selectFrom('callback_calls')
    .select('call')
    .where('token', 'like', `${prefix}%`)
    .execute();
  return rows.map(({ call }) => callSchema.parse(JSON.parse(call)));
}

function liveListeners(db: Database) {
  return db.selectFrom('callback_listeners').select('address').where('expires_at', '>', now());
}

/** Only the first call of a token and protocol is kept, so a target cannot fill the store. */
async function storeCall(db: Database, call: Call): Promise<void> {
  const { token, protocol } = call;
  await db
    .insertInto('callback_calls')
    .values({ token, protocol, at: now(), call: JSON.stringify(call) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
