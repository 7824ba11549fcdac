import { unescape as percentDecode } from 'node:querystring';
import { queryOf } from '../../../platform/net/query.js';
import { isSecretName } from '../../../shared/redaction/fields.js';
import type { Json } from './json.js';
import {
  type ApiRecord,
  isGeneric,
  isUsable,
  linksIn,
  normalName,
  recordsIn,
  stemOf,
  subjectsOfPath,
} from './records.js';

const MAX_KEYS = 5000;
const MAX_OF_A_KEY = 40;

/** The request that a response answered. */
export interface Source {
  /** Its route, or its path where it has none. */
  route: string;
  /** The values that its path had. */
  path: readonly string[];
}

export interface SeenList extends Source {
  /** They are what the response is about, and no part of another record. */
  isSubject: boolean;
  records: ApiRecord[];
}

export interface SeenField extends Source {
  value: string;
}

/** Keeps the first few items under each key. */
class Index<Item> {
  private readonly byKey = new Map<string, Map<string, Item>>();

  add(key: string, identity: string, item: Item): void {
    if (!this.byKey.has(key) && this.byKey.size >= MAX_KEYS) return;
    const items = this.byKey.get(key) ?? new Map<string, Item>();
    if (items.size < MAX_OF_A_KEY && !items.has(identity)) this.byKey.set(key, items.set(identity, item));
  }

  get(key: string): Item[] {
    return [...(this.byKey.get(key)?.values() ?? [])];
  }
}

/** The values that responses and URLs have shown, by the words that stood beside them. */
export class SeenValues {
  private readonly lists = new Index<SeenList>();
  private readonly fields = new Index<SeenField>();
  private readonly paths = new Index<readonly string[]>();

  /** @param words What the response is about, as its path says. */
  addResponse(json: Json, source: Source, words: readonly string[], base: URL): void {
    for (const [at, { field, records }] of recordsIn(json).entries()) {
      const list = { ...source, isSubject: field === undefined, records };
      const identity = `${source.route} ${source.path} ${at}`;
      // A record inside another is mostly the same few again, and must not crowd out the lists.
      if (field !== undefined)
        this.lists.add(`in ${stemOf(field)}`, `${[...(records[0]?.values() ?? [])]}`, list);
      else for (const key of [source.route, ...subjectsOfPath(words)]) this.lists.add(key, identity, list);
      for (const [name, value] of records.flatMap((record) => [...record]))
        this.addField(name, value, source);
    }
    for (const link of linksIn(json)) if (URL.canParse(link, base.href)) this.addUrl(new URL(link, base));
  }

  addUrl(url: URL): void {
    const { pathname } = url;
    const segments = pathname.split('/');
    for (const [at, segment] of segments.slice(0, -1).entries())
      this.paths.add(
        stemOf(segment),
        segments.slice(0, at + 3).join('/'),
        segments.map((one) => percentDecode(one)),
      );
    for (const [name, value] of queryOf(url)) {
      if (!isUsable(value) || isSecretName(name)) continue;
      const source = { route: pathname, path: [] };
      this.addField(normalName(name), value, source);
      this.fields.add(`${pathname}?${name}`, value, { ...source, value });
    }
  }

  /** A value that the API has accepted for a parameter may suit others of that name. */
  addAccepted(name: string, value: string, source: Source): void {
    this.fields.add(`accepted ${normalName(name)}`, `${source.path}`, { ...source, value });
  }

  acceptedFor(name: string): SeenField[] {
    return isGeneric(name) ? [] : this.fields.get(`accepted ${normalName(name)}`);
  }

  listsAt(route: string): SeenList[] {
    return this.lists.get(route);
  }

  listsOf(word: string): SeenList[] {
    return word === '' ? [] : [...this.lists.get(stemOf(word)), ...this.lists.get(`in ${stemOf(word)}`)];
  }

  fieldsNamed(name: string): SeenField[] {
    return this.fields.get(normalName(name));
  }

  /** What a query parameter has been at this very path. */
  queryValuesAt(pathname: string, name: string): string[] {
    return this.fields.get(`${pathname}?${name}`).map(({ value }) => value);
  }

  /** The decoded segments of the paths in which something follows this word. */
  pathsWith(word: string): (readonly string[])[] {
    return this.paths.get(stemOf(word));
  }

  private addField(name: string, value: string, source: Source): void {
    if (!isGeneric(name) && !name.includes('.')) this.fields.add(name, value, { ...source, value });
  }
}
