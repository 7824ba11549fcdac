import { unescape as percentDecode } from 'node:querystring';
import { listSome, truncate } from '../../../../shared/support/text.js';
import { type Entries, listOf, recordOf, textOf } from '../../../web/api/json.js';
import { BOUNDS } from '../bounds.js';
import { commonest, RECORD_ID } from '../har/read.js';
import { Scrubber } from '../har/scrubber.js';
import { METHODS, RECORDED_SERVERS } from '../openapi/read.js';
import { contentOf } from './body.js';
import { entriesOf, VARIABLE, Variables } from './variables.js';

const MAX_FOLDER_DEPTH = 20;
const MAX_NOTICES = 3;

interface Surroundings {
  /** The `values` of Postman environments. */
  environments: readonly unknown[];
  /** The user's own, which come before those. */
  given: Readonly<Record<string, string>>;
  /** Takes the place of a base URL whose variable has no value. */
  target: string;
  isInScope(url: URL): boolean;
}

interface Address {
  server: string;
  /** The variable without a value that the target stands for. */
  unset?: string;
  path: string;
  query: Entries[];
}

/** A Postman collection as an OpenAPI description. Its credentials and scripts are left behind. */
export function openApiOfCollection(
  collection: Entries,
  { environments, given, target, isInScope }: Surroundings,
): { document: Entries; omissions: string[]; notices: string[] } {
  const own = Object.entries(given).map(([key, value]) => ({ key, value }));
  const variables = new Variables([collection.variable, ...environments, own]);
  const items = requestsIn(collection, 0).slice(0, BOUNDS.operations + 1);
  const scrubber = scrubberOf(collection, items, variables);
  const requests = items.map((item) => {
    const request = typeof item.request === 'string' ? { url: item.request } : recordOf(item.request);
    return { name: textOf(item.name) ?? '', request, address: addressOf(request.url, variables, target) };
  });

  // A collection may call other services too, such as its identity provider.
  const originOf = ({ server }: Address): string => (URL.canParse(server) ? new URL(server).origin : '');
  const origins = requests.map(({ address }) => originOf(address)).filter(Boolean);
  const main = commonest(origins);
  const paths: Record<string, Entries> = Object.create(null);
  const [foreign, unusable, bodiless] = [new Set<string>(), [] as string[], [] as string[]];
  for (const [at, { name, request, address }] of requests.entries()) {
    const method = textOf(request.method)?.toLowerCase() ?? 'get';
    const origin = originOf(address);
    if (!METHODS.includes(method) || !/^https?:/.test(origin)) unusable.push(truncate(name, 60));
    else if (origin !== main && !isInScope(new URL(origin))) foreign.add(origin);
    else {
      const { path, operation } = operationOf(request, address, variables, scrubber);
      if (
        !operation.requestBody &&
        ['raw', 'file'].includes(`${recordOf(request.body).mode}`) &&
        recordOf(request.body).raw !== ''
      )
        bodiless.push(truncate(name, 60));
      // A fragment tells apart the requests to one path.
      paths[`${path}#${at}`] = { [method]: { ...operation, summary: name } };
    }
  }
  const omissions = [
    foreign.size > 0 && `left out the requests to ${listSome([...foreign], 3)}, which --scope would allow`,
    unusable.length > 0 && `left out what has no usable method or URL: ${listSome(unusable, 3)}`,
    bodiless.length > 0 && `left out the bodies that are not JSON, XML or a form: ${listSome(bodiless, 3)}`,
  ];
  return {
    document: { openapi: '3.1.0', [RECORDED_SERVERS]: true, paths },
    notices: [...new Set(requests.flatMap(({ address }) => address.unset ?? []))]
      .slice(0, MAX_NOTICES)
      .map(
        (name) =>
          `${name} has no value, so the target takes its place. Give the collection's environment, or --api-value`,
      ),
    omissions: omissions.filter((omission) => omission !== false),
  };
}

function requestsIn(folder: Entries, depth: number): Entries[] {
  if (depth > MAX_FOLDER_DEPTH) return [];
  return listOf(folder.item)
    .map(recordOf)
    .flatMap((item) => (item.request ? [item] : requestsIn(item, depth + 1)));
}

function foldersIn(folder: Entries, depth: number): Entries[] {
  const inner = depth < MAX_FOLDER_DEPTH ? listOf(folder.item).map(recordOf) : [];
  return [folder, ...inner.flatMap((item) => (item.request ? [] : foldersIn(item, depth + 1)))];
}

/** What is used to sign in anywhere in the collection is a secret everywhere in it. */
function scrubberOf(collection: Entries, items: readonly Entries[], variables: Variables): Scrubber {
  const requests = items.map(({ request }) => recordOf(request));
  const used = [...foldersIn(collection, 0), ...requests]
    .flatMap(({ auth }) => Object.values(recordOf(auth)).flatMap(entriesOf))
    .filter(({ key }) => /token$|password|secret|^value$/i.test(key))
    .map(({ value }) => variables.expand(value));
  const headers = [
    ...[...used, ...variables.secrets].map((value) => ({ name: 'secret', value })),
    ...requests.flatMap(({ header }) =>
      entriesOf(header).map(({ key, value }) => ({ name: key, value: variables.expand(value) })),
    ),
  ];
  return new Scrubber([{ request: { headers } }]);
}

function addressOf(url: unknown, variables: Variables, target: string): Address {
  const { raw, protocol, host, port, path, query } = recordOf(url);
  const joined = (parts: unknown, separator: string): string =>
    textOf(parts) ?? listOf(parts).join(separator);
  const built = `${protocol ? `${protocol}://` : ''}${joined(host, '.')}${port ? `:${port}` : ''}/${joined(path, '/').replace(/^\//, '')}`;
  const written = (textOf(url) ?? textOf(raw) ?? built).trim().slice(0, BOUNDS.documentLength);
  const [, base = '', rest = '', search = ''] =
    /^((?:[^/?]*:\/\/)?[^/?]*)([^?#]*)\??([^#]*)/.exec(written) ?? [];
  const expanded = variables.expand(base).replace(/(?<=\/\/)[^/]*@/, '');
  const isKnown = expanded !== '' && !expanded.includes('{{');
  return {
    server: isKnown ? expanded.replace(/^(?!\w+:\/\/)/, 'http://') : target,
    unset: expanded.match(VARIABLE)?.[0],
    path: rest,
    query: query
      ? entriesOf(query)
      : [...new URLSearchParams(search)].map(([key, value]) => ({ key, value })),
  };
}

function operationOf(
  request: Entries,
  { server, path, query }: Address,
  variables: Variables,
  scrubber: Scrubber,
): { path: string; operation: Entries } {
  const parameters: Entries[] = [];
  const add = (place: string, name: string, written: string): void => {
    const value = variables.expand(written);
    // Collections that are made from a description have `<string>` for a value.
    const isKnown = value !== '' && !/\{\{|^<\w+>$/.test(value) && !scrubber.isSecret(name, value);
    const schema = { type: /^<(?:integer|long|number)>$/.test(value) ? 'integer' : 'string' };
    if (place === 'path' || !scrubber.isSecret(name, isKnown ? '' : value))
      parameters.push({ name, in: place, required: isKnown, schema, ...(isKnown ? { example: value } : {}) });
  };
  const ofPath = new Map(entriesOf(recordOf(request.url).variable).map(({ key, value }) => [key, value]));
  const segments = path.split('/').map((segment, at) => {
    const placeholder = (name: string, value: string): string => {
      add('path', name, value);
      return `{${name}}`;
    };
    if (/^:[\w.-]+$/.test(segment)) return placeholder(segment.slice(1), ofPath.get(segment.slice(1)) ?? '');
    const text = percentDecode(segment);
    if (RECORD_ID.test(text) || (!text.includes('{{') && scrubber.isSecret('', text)))
      return placeholder(parameters.some(({ name }) => name === 'id') ? `id${at}` : 'id', text);
    // A variable such as the API's version is part of the route.
    return segment.replace(VARIABLE, (whole, name: string) =>
      /\/|^v\d+$/.test(variables.expand(whole)) ? variables.expand(whole) : placeholder(name, whole),
    );
  });
  for (const { key, value } of entriesOf(query).slice(0, BOUNDS.parameters)) add('query', key, value);
  const headers = entriesOf(request.header).slice(0, BOUNDS.parameters);
  for (const { key, value } of headers) add('header', key, value);

  const type = headers.find(({ key }) => /^content-type$/i.test(key))?.value.replace(/;.*/s, '') ?? '';
  const content = contentOf(recordOf(request.body), type, variables, scrubber);
  return {
    path: segments.join('/') || '/',
    operation: { servers: [{ url: server }], parameters, ...(content ? { requestBody: { content } } : {}) },
  };
}
