import {
  type CallName,
  ERROR_STATUSES,
  type ErrorBody,
  type InputOf,
  type ResponseOf,
  requestOf,
  SESSION_KEY_HEADER,
} from '../../core/shared/contracts/index.js';
import { ApiError, hasCode, UNREACHABLE, UNREADABLE } from '../support/errors.js';
import { saveFile } from '../support/save-file.js';
import { endpointOf } from './endpoints.js';
import { parseResponse } from './parse.js';
import { forgetSessionKey, keepSessionKey, sessionKeyFor } from './session-key.js';

export interface CallOptions {
  signal?: AbortSignal;
  /** For an endpoint that takes files. */
  files?: File[];
  accept?: string;
}

let apiUrl = '';
let renewal: Promise<boolean> | undefined;
const endListeners = new Set<() => void>();

export function setApiUrl(url: string): void {
  apiUrl = url.replace(/\/+$/, '');
}

/** Calls the listener when the server rejects the session and renewal fails. */
export function onSessionEnd(listener: () => void): () => void {
  endListeners.add(listener);
  return () => endListeners.delete(listener);
}

export function serverUrl(path: string): string {
  return apiUrl + path;
}

export function urlOf<Name extends CallName>(name: Name, input: InputOf<Name>): string {
  return apiUrl + requestOf(endpointOf(name), input).path;
}

async function errorOf(response: Response): Promise<ApiError> {
  const body = await response.text().catch(() => '');
  try {
    const { error } = parseResponse<ErrorBody>(body);
    if (error.code in ERROR_STATUSES) return new ApiError(error);
  } catch {
    // The response came from something else, such as a proxy.
  }
  const message = `API Error: ${response.status} ${response.statusText} - ${body.slice(0, 200)}`;
  return new ApiError({ code: 'network', message });
}

async function sendOnce(
  name: CallName,
  input: object,
  { signal, files, accept }: CallOptions,
): Promise<Response> {
  const endpoint = endpointOf(name);
  const { path, body } = requestOf(endpoint, input);
  const form = files && new FormData();
  for (const file of files ?? []) form?.append('file', file);
  const key = sessionKeyFor(apiUrl);
  try {
    const response = await fetch(apiUrl + path, {
      method: endpoint.method,
      headers: {
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(accept && { accept }),
        ...(key && { [SESSION_KEY_HEADER]: key }),
      },
      body: form ?? body,
      signal,
    });
    const issued = response.headers.get(SESSION_KEY_HEADER);
    if (issued) keepSessionKey(apiUrl, issued);
    return response;
  } catch {
    signal?.throwIfAborted();
    throw new ApiError({ code: 'network', message: UNREACHABLE });
  }
}

async function exchangeRefreshToken(): Promise<boolean> {
  try {
    await call('signIn', { grant_type: 'refresh_token', cookies: true });
    return true;
  } catch (error) {
    if (hasCode(error, 'unauthenticated', 'invalid', 'forbidden')) return false;
    throw error;
  }
}

/** A refresh token works once, so calls share one renewal, and tabs take turns. */
function renewExclusively(renew: () => Promise<boolean>): Promise<boolean> {
  const inTurn = async (): Promise<boolean> =>
    navigator.locks ? navigator.locks.request('parapet-session', renew) : renew();
  renewal ??= inTurn().finally(() => {
    renewal = undefined;
  });
  return renewal;
}

/** Call this after signing out. */
export function forgetSession(): void {
  forgetSessionKey(apiUrl);
}

/** Renews a session that is still valid. */
export function extendSession(): Promise<boolean> {
  return renewExclusively(exchangeRefreshToken);
}

/** Renews a session that was refused, unless another call or tab has done so since. */
export function renewSession(): Promise<boolean> {
  return renewExclusively(async () => {
    const { is_signed_in, can_refresh } = await call('getSite', {});
    return is_signed_in || (can_refresh && exchangeRefreshToken());
  });
}

/** The successful response, unread: for downloads and streams. */
export async function send<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  options: CallOptions = {},
): Promise<Response> {
  const response = await sendOnce(name, input, options);
  if (response.ok) return response;
  const error = await errorOf(response);
  if (error.code !== 'unauthenticated' || endpointOf(name).access === 'public') throw error;

  if (!(await renewSession())) {
    for (const listener of endListeners) listener();
    throw error;
  }
  const retried = await sendOnce(name, input, options);
  if (!retried.ok) throw await errorOf(retried);
  return retried;
}

export async function call<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  options: CallOptions = {},
): Promise<ResponseOf<Name>> {
  const response = await send(name, input, options);
  try {
    return parseResponse(await response.text());
  } catch {
    options.signal?.throwIfAborted();
    throw new ApiError({ code: 'network', message: UNREADABLE });
  }
}

/** Saves a file response under the name that the server gives it, and returns that name. */
export async function download<Name extends CallName>(name: Name, input: InputOf<Name>): Promise<string> {
  const response = await send(name, input);
  const disposition = response.headers.get('content-disposition') ?? '';
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(disposition)?.[1];
  const plain = /filename="([^"]+)"/i.exec(disposition)?.[1];
  const fileName = encoded ? decodeURIComponent(encoded) : (plain ?? 'download');
  saveFile(fileName, await response.blob());
  return fileName;
}
