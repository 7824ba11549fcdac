import type { HttpRequest } from '../../platform/net/http-message.js';
import type { Rule } from './match.js';
import type { Signature } from './signature.js';
import type { TemplateRequest } from './template.js';
import { expand, variablesOf } from './variables.js';

const MAX_BYTES = 1024 * 1024;
const MAX_REDIRECTS = 3;

/** One request, and all the rules that judge its response. */
export interface SignatureRequest {
  request: HttpRequest;
  rules: Rule[];
  firstBytes: number;
  /** The `Range` header is the scanner's, not a template's. */
  isOwnRange: boolean;
}

/** The requests that the signatures need in a folder, each once. */
export function probesOf(signatures: readonly Signature[], folder: URL): SignatureRequest[] {
  const variables = variablesOf(folder);
  const byRequest = new Map<string, Pick<SignatureRequest, 'request' | 'rules'>>();
  for (const signature of signatures) {
    for (const request of signature.template.http) {
      const rule = { signature, request, variables };
      const headers = Object.fromEntries(
        request.headers.map(({ name, value }) => [name, expand(value, variables)]),
      );
      // What lies at the root is asked for by the root's own unit.
      const paths = request.path.filter((path) => folder.pathname === '/' || path.startsWith('{{BaseURL}}'));
      for (const path of paths) {
        const url = new URL(expand(path === '{{BaseURL}}' ? `${path}/` : path, variables));
        url.hash = '';
        const key = JSON.stringify([request.method, url.href, headers]);
        const shared = byRequest.get(key) ?? { request: { method: request.method, url, headers }, rules: [] };
        if (!shared.rules.includes(rule)) shared.rules.push(rule);
        byRequest.set(key, shared);
      }
    }
  }
  return [...byRequest.values()].map(({ request, rules }) => bounded(request, rules));
}

function bounded(request: HttpRequest, rules: Rule[]): SignatureRequest {
  const wanted = rules.reduce((most, rule) => Math.max(most, rule.request['max-size'] ?? MAX_BYTES), 0);
  const firstBytes = Math.min(wanted, MAX_BYTES);
  const isOwnRange =
    firstBytes < MAX_BYTES && request.method === 'GET' && request.headers?.range === undefined;
  // A range of a compressed response could not be decoded.
  const range = { range: `bytes=0-${firstBytes - 1}`, 'accept-encoding': 'identity' };
  const headers = isOwnRange ? { ...request.headers, ...range } : request.headers;
  // A request that a read-only template needs is sent anyway, and all templates share its response.
  const sign = rules.every(({ signature }) => signature.isWrite) ? 'template' : undefined;
  return { request: { ...request, headers, sign }, rules, firstBytes, isOwnRange };
}

export function redirectsAllowedBy(request: TemplateRequest): number {
  const follows = request.redirects || request['host-redirects'];
  return follows ? Math.min(request['max-redirects'] || MAX_REDIRECTS, MAX_REDIRECTS) : 0;
}

/** The user's own templates may be writes, if the user allows them. Built-in signatures are guesses, and never are. */
export function isOfUser({ rules }: SignatureRequest): boolean {
  return rules.some(({ signature }) => !signature.isBuiltIn);
}
