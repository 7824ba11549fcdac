import { isRecord } from '../../../../shared/support/objects.js';
import { type Entries, type Json, recordOf, spell } from '../../../web/api/json.js';
import { type ApiOperation, isVariable, PLACEHOLDER } from '../../../web/api/operation.js';
import { resolveUrl } from '../../../web/pages/resolve-url.js';
import type { RequestTemplate } from '../../../web/requests/request-template.js';
import { namesCredential } from '../credentials.js';
import { sampleText } from '../sample-text.js';
import type { Sampler } from './sampler.js';

const HEADER_NAME = /^[\w.-]{1,100}$/;
/** The client's own, and those that would turn the request into another one. */
const RESERVED_HEADER =
  /^(?:accept(?:-encoding)?|content-.*|host|connection|keep-alive|expect|te|transfer-encoding|upgrade|if-.*|range|x-(?:http-)?method(?:-override)?)$/;
const SEPARATORS = new Map<unknown, string>([
  ['ssv', ' '],
  ['spaceDelimited', ' '],
  ['pipes', '|'],
  ['pipeDelimited', '|'],
  ['tsv', '\t'],
]);

type FilledParameters = Pick<RequestTemplate, 'url' | 'pathInputs' | 'headers'> &
  Pick<ApiOperation, 'route' | 'path' | 'query'>;

/** Fills in an operation's path, query and headers. Gives nothing if that makes no usable URL. */
export function fillParameters(
  base: URL,
  template: string,
  parameters: readonly Entries[],
  sampler: Sampler,
): FilledParameters | undefined {
  const sampled = (place: string): { name: string; value: Json; parameter: Entries }[] =>
    parameters
      .filter((parameter) => parameter.in === place)
      .map((parameter) => {
        const name = String(parameter.name);
        const [media] = Object.values(recordOf(parameter.content));
        const value = sampler.sampleOf(isRecord(media) ? media : parameter, name);
        return { name, parameter, value: media && typeof value === 'object' ? JSON.stringify(value) : value };
      });

  // Some authors tell the operations of one path apart by a query or a fragment.
  const [, written = '', fixedQuery = ''] = /^\/?([^?#]*)(?:\?([^#]*))?/.exec(template) ?? [];
  const segments = `${base.pathname.replace(/\/$/, '')}/${written}`.split('/');
  const pathValues = new Map(sampled('path').map((one) => [one.name, one]));
  const path: FilledParameters['path'] = [];
  const pathInputs: FilledParameters['pathInputs'] = [];
  const filled = segments.map((text, segment) =>
    text.replace(PLACEHOLDER, (_, name: string) => {
      if (pathInputs.at(-1)?.segment !== segment) pathInputs.push({ name, segment });
      const { value = '', parameter = {} } = pathValues.get(name) ?? {};
      const sample = /^\.{0,2}$/.test(spell(value)) ? sampleText(name) : Buffer.from(spell(value)).toString();
      path.push({ name, sample, ...sampler.natureOf(parameter) });
      return encodeURIComponent(sample);
    }),
  );

  const search = new URLSearchParams(fixedQuery.replace(PLACEHOLDER, (_, name: string) => sampleText(name)));
  const query = sampled('query').map(({ name, value, parameter }) => {
    const pairs = queryPairs(name, value, parameter);
    search.delete(name);
    for (const pair of pairs) search.append(...pair);
    const keys = [...new Set(pairs.map(([key]) => key))];
    return {
      name,
      sample: spell(value),
      ...sampler.natureOf(parameter),
      isRequired: parameter.required === true,
      keys,
    };
  });
  const url = resolveUrl(`${base.origin}${filled.join('/')}?${search}`, base);
  // Dot segments would move the insertion points, and could leave the base path.
  if (!url || url.pathname.split('/').length !== segments.length) return undefined;

  const headers = sampled('header')
    .map(({ name, value }): [string, string] => [name.toLowerCase(), spell(value).replace(/[^ -~]/g, '')])
    .filter(([name]) => HEADER_NAME.test(name) && !RESERVED_HEADER.test(name))
    .filter(([name]) => !namesCredential(name) || name.endsWith('idempotency-key'));
  const route = url.pathname
    .split('/')
    .map((text, at) => (isVariable(segments[at] ?? '') ? (segments[at] ?? '') : text));
  return { url: url.href, pathInputs, headers: Object.fromEntries(headers), route, path, query };
}

function queryPairs(name: string, value: Json, parameter: Entries): [string, string][] {
  const { style, explode, collectionFormat, schema } = parameter;
  const isFormStyle = schema !== undefined && (style ?? 'form') === 'form';
  const isExploded = collectionFormat === 'multi' || (explode ?? isFormStyle) === true;
  if (Array.isArray(value)) {
    const items = value.map(spell);
    const separator = SEPARATORS.get(collectionFormat ?? style) ?? ',';
    return isExploded ? items.map((item) => [name, item]) : [[name, items.join(separator)]];
  }
  if (typeof value !== 'object' || value === null) return [[name, spell(value)]];
  const pairs = Object.entries(value).map(([key, item]): [string, string] => [key, spell(item)]);
  if (style === 'deepObject') return pairs.map(([key, item]) => [`${name}[${key}]`, item]);
  return isExploded ? pairs : [[name, pairs.flat().join(',')]];
}
