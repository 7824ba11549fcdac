import type { StoreOptions } from '../../core/platform/store/store.js';

export interface ParapetOptions extends StoreOptions {
  /** Where users reach Parapet, with its prefix. By default, the address that the server listens on. */
  url?: string;
  /** Further names that it answers to, beside `localhost`, any address, and those of `url` and `site_url`. */
  hosts?: readonly string[];
  /** Others than this machine's users can reach it, so sign-up and tier changes start off. By default true. */
  isExposed?: boolean;
  /** False leaves all scans but those of the practice site to workers. It needs PostgreSQL. */
  runsScans?: boolean;
  /** `HOST:PORT` at which targets reach a callback listener that it keeps for all its scans. */
  callback?: string;
  /** `NAME` or `NAME:PORT` of a DNS zone that is delegated to that listener. */
  callbackZone?: string;
}
