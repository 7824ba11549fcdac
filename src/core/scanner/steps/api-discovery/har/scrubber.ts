import { unescape as percentDecode } from 'node:querystring';
import { secretsOf } from '../../../../platform/net/credentials.js';
import { queryOf } from '../../../../platform/net/query.js';
import { type Json, listOf, recordOf, textOf } from '../../../web/api/json.js';
import { BOUNDS } from '../bounds.js';
import { namesCredential } from '../credentials.js';
import { SAMPLE_WORD } from '../sample-text.js';
import { mapXmlValues } from '../xml-text.js';

const MAX_ITEMS = 5;
const MAX_SECRETS = 2000;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const TOKEN_LIKE = /eyJ[\w-]{8}|(?=[a-z]{0,27}\d)[a-z\d]{28}|[?&#;][\w-]{0,30}(?:token|key|code|sig)=/i;

/** Takes credentials out of recorded values: by their name, by their look, and where the recording shows them as one. */
export class Scrubber {
  private readonly secrets: string[];

  constructor(entries: readonly unknown[]) {
    const messages = entries
      .flatMap((entry) => [recordOf(entry).request, recordOf(entry).response])
      .map(recordOf);
    const headers = messages.flatMap((message) => [
      ...pairsOf(message.headers).filter(([name]) => namesCredential(name) && !name.startsWith(':')),
      ...pairsOf(message.cookies).map(([name, value]): [string, string] => ['cookie', `${name}=${value}`]),
    ]);
    const secrets = headers.flatMap(([name, value]) =>
      // The attributes of a cookie, such as its path, are no secret.
      secretsOf({ name, value: /^set-cookie$/i.test(name) ? value.replace(/;.*/s, '') : value }),
    );
    this.secrets = [...new Set(secrets)].filter((secret) => secret.length >= 6).slice(0, MAX_SECRETS);
  }

  isSecret(name: string, value: string): boolean {
    if (namesCredential(name) || TOKEN_LIKE.test(value.replace(UUID, ''))) return true;
    // What an OAuth server hands back, as opposed to a country's or a product's code.
    if (/^(?:code|state|ticket)$/.test(name) && value.length >= 16) return true;
    // JSON or GraphQL inside a field.
    if (
      [...value.matchAll(/\b(\w{1,60})(?:\\?"\s?:|\s?:\s?")/g)].some(([, key = '']) => namesCredential(key))
    )
      return true;
    return this.secrets.some((secret) => value.includes(secret));
  }

  text(name: string, value: string): string {
    return this.isSecret(name, value) ? SAMPLE_WORD : value.slice(0, BOUNDS.textLength);
  }

  /** A credential in the query is dropped, since a made-up one could outrank the user's headers. */
  url(url: URL): string {
    const path = url.pathname
      .split('/')
      .map((segment) => segment.replace(/;.*/, ''))
      .map((segment) => (this.isSecret('', percentDecode(segment)) ? '1' : segment));
    const query = new URLSearchParams(
      [...queryOf(url)].filter(([name, value]) => !this.isSecret(name, value) && !this.isSecret('', name)),
    );
    return `${url.origin}${path.join('/')}${query.size > 0 ? `?${query}` : ''}`;
  }

  xml(text: string): string {
    return mapXmlValues(text, (name, value) => (this.isSecret(name, value) ? SAMPLE_WORD : value));
  }

  json(value: Json, name = '', depth = 0): Json {
    // A GraphQL document is of no use once it is cut.
    if (typeof value === 'string' && name === 'query' && !this.isSecret(name, value)) return value;
    if (typeof value === 'string') return this.text(name, value);
    if (typeof value === 'number') return this.isSecret(name, String(value)) ? 1 : value;
    if (typeof value !== 'object' || value === null) return value;
    if (depth > BOUNDS.sampleDepth) return null;
    if (Array.isArray(value))
      return value.slice(0, MAX_ITEMS).map((item) => this.json(item, name, depth + 1));
    // All that lies under a name such as `credentials` is one.
    const entries = Object.entries(value)
      .slice(0, BOUNDS.sampleValues)
      .map(([key, item]) => [key, this.json(item, namesCredential(name) ? name : key, depth + 1)]);
    return Object.fromEntries(entries);
  }
}

/** A HAR list of names and values. */
export function pairsOf(list: unknown): [string, string][] {
  return listOf(list).map((pair) => [textOf(recordOf(pair).name) ?? '', textOf(recordOf(pair).value) ?? '']);
}
