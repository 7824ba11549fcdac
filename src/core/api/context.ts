import type * as z from 'zod';
import type { Actor } from '../access/accounts/actor.js';
import type { ClientInfo } from '../access/accounts/sessions.js';
import type { Serving } from '../platform/settings/settings.js';
import type { Store } from '../platform/store/store.js';
import type { ImportFile, ImportProgress } from '../results/imports/read-file.js';
import type { Requester } from '../results/scans/requester.js';
import type {
  API,
  API_GROUPS,
  ApiGroup,
  CallName,
  DONE,
  InputOf,
  ResponseOf,
} from '../shared/contracts/api/index.js';

export interface CallOptions {
  signal?: AbortSignal;
  /** For an import, or the upload of an app. */
  files?: readonly ImportFile[];
  onProgress?(progress: ImportProgress): void;
  /** Called while another import of the project has to end first. A server never calls it. */
  onWait?(): void;
}

/** What commands see. One implementation calls the services of a data folder, and the other a server. */
export interface Api {
  call<Name extends CallName>(
    name: Name,
    input: InputOf<Name>,
    options?: CallOptions,
  ): Promise<ResponseOf<Name>>;
}

/** The part of a call's context that can be sent to another process. */
export interface Caller extends ClientInfo {
  actor: Actor | undefined;
  site: Serving;
  /** From a browser's cookie. */
  refreshToken?: string;
}

export interface Context extends Caller, CallOptions {
  store: Store;
  /** Hands a pending scan to a server's dispatcher. Without it, the caller runs the scan. */
  dispatch?(scanId: string): void;
  /** Runs work after the response. */
  defer(work: () => Promise<void>): void;
}

export interface UserContext extends Context {
  actor: Actor;
}

/** A handler whose endpoint only answers `OK` returns nothing. */
type Handler<Name extends CallName> = (
  context: (typeof API)[Name]['access'] extends 'public' ? Context : UserContext,
  input: z.output<(typeof API)[Name]['input']>,
) => (typeof API)[Name]['response'] extends typeof DONE ? Promise<void> : Promise<ResponseOf<Name>>;

export type Handlers<Group extends ApiGroup> = {
  [Name in keyof (typeof API_GROUPS)[Group] & CallName]: Handler<Name>;
};

export function requesterOf({ actor, dispatch }: UserContext): Requester {
  return { actor, isQueued: dispatch !== undefined };
}
