import * as z from 'zod';
import type { RateAction } from '../../catalogue/rate-limits.js';
import type { Tier } from '../../catalogue/tiers.js';
import type { Followed } from '../changes.js';

/**
 * Who may call. `session` is a signed-in user and no API token, so that a token cannot widen or renew itself.
 * Which projects a caller sees is decided beyond this, by membership.
 */
export const ACCESS_LEVELS = ['public', 'user', 'session', 'admin'] as const;

export type Access = (typeof ACCESS_LEVELS)[number];

/** One call of the API. The routes, the clients, the OpenAPI document and the CLI's calls all come from these. */
export interface Endpoint {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** With `:name` for each field of the input that goes there. The rest is the query of a GET, or the body. */
  path: string;
  summary: string;
  access: Access;
  /** The lowest tier that may make it. */
  tier?: Tier;
  input: z.ZodObject;
  /** JSON, a download, or server-sent events. */
  response: z.ZodType | 'file' | 'events';
  /** What its response depends on. An open screen makes the call again when one of these changes. */
  follows?: readonly Followed[];
  /** The hourly limit that it counts towards, where that is not the usual one. Null is none. */
  action?: RateAction | null;
  /** The call changes nothing, whatever its method. */
  onlyReads?: true;
  /** The call may take seconds of processor time, so a server runs it in another process. */
  isHeavy?: true;
  /** The call is heavy only when one of these fields is given. */
  isHeavyWith?: readonly string[];
  /** A token with the `metrics` scope may make it. */
  isMetrics?: true;
  /** The call stays available in maintenance mode, and to a user who lacks a required second factor. */
  isAlwaysOpen?: true;
  /** The call may revoke access to a project, so a server rechecks its open event streams before it responds. */
  endsAccess?: true;
  /** The call waits for a scan. */
  waits?: true;
  /** Its body may hold files, up to `LIMITS.largeRequestBytes`. */
  isLarge?: true;
  /** Its body is `multipart/form-data` with files, and its input is in the query. */
  takesFiles?: true;
}

export const NOTHING = z.strictObject({});
export const DONE = z.object({ ok: z.literal(true) });

export const OK = { ok: true } as const;

const DEFAULTS = { input: NOTHING, response: DONE };

type Details = Omit<Endpoint, 'method' | 'path' | keyof typeof DEFAULTS> & Partial<Endpoint>;

/** A call that reads JSON must say what it follows, even if that is nothing. */
type Following<Method, Given> = Given extends { response: 'file' | 'events' }
  ? unknown
  : 'GET' extends Method
    ? Required<Pick<Endpoint, 'follows'>>
    : Given extends { onlyReads: true }
      ? Required<Pick<Endpoint, 'follows'>>
      : unknown;

/** Declares an endpoint. By default it takes no input and answers `OK`. A misspelt detail is a type error. */
export function route<Method extends Endpoint['method'], Path extends string, const Given extends Details>(
  method: Method,
  path: Path,
  details: Given & Record<Exclude<keyof Given, keyof Endpoint>, never> & NoInfer<Following<Method, Given>>,
): { method: Method; path: Path } & Omit<typeof DEFAULTS, keyof Given> & Given {
  return { method, path, ...DEFAULTS, ...details };
}

export const idSchema = z.string().min(1).max(200);

/** A name or an id. Left out, it is the caller's default project. */
export const projectRefSchema = z.string().max(400).optional();

export const MAX_PER_PAGE = 1000;

export const PAGING = {
  page: z.int().min(1).max(1_000_000).default(1),
  limit: z.int().min(1).max(MAX_PER_PAGE).default(50),
};

export const PAGED = { total: z.int(), page: z.int(), limit: z.int() };

export const orderSchema = z.enum(['asc', 'desc']);

export const ERROR_STATUSES = {
  invalid: 400,
  /** The caller must confirm being authorised to test public hosts. `subjects` lists them. */
  authorization_required: 400,
  unauthenticated: 401,
  code_required: 401,
  forbidden: 403,
  /** The server requires a second factor, and the account has none yet. */
  two_factor_required: 403,
  tier: 403,
  quota: 403,
  not_found: 404,
  /** It would replace someone else's change, which the caller has not seen. */
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
  maintenance: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUSES;

export const errorBodySchema = z.object({
  error: z.object({
    code: z.enum(Object.keys(ERROR_STATUSES) as ErrorCode[]),
    message: z.string(),
    subjects: z.array(z.string()).optional(),
    /** Seconds, as in the header. */
    retry_after: z.int().optional(),
  }),
});
export type ErrorBody = z.infer<typeof errorBodySchema>;

export function changesNothing({ method, onlyReads }: Endpoint): boolean {
  return method === 'GET' || onlyReads === true;
}

export function pathParametersOf({ path }: Endpoint): string[] {
  return [...path.matchAll(/:(\w+)/g)].map(([, name = '']) => name);
}

export function hasInputInQuery({ method, takesFiles }: Endpoint): boolean {
  return method === 'GET' || takesFiles === true;
}

/** The path with its query, and the JSON body, that carry an input. */
export function requestOf(endpoint: Endpoint, input: object): { path: string; body: string | undefined } {
  const fields: Record<string, unknown> = { ...input };
  const path = endpoint.path.replace(/:(\w+)/g, (_, name: string) => {
    const value = String(fields[name]);
    delete fields[name];
    return encodeURIComponent(value);
  });
  if (!hasInputInQuery(endpoint)) return { path, body: JSON.stringify(fields) };

  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    for (const item of [value ?? []].flat()) query.append(name, String(item));
  }
  return { path: query.size > 0 ? `${path}?${query}` : path, body: undefined };
}
