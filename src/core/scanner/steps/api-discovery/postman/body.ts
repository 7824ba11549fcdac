import { type Entries, type Json, parseJson, recordOf, textOf } from '../../../web/api/json.js';
import { BOUNDS } from '../bounds.js';
import type { Scrubber } from '../har/scrubber.js';
import { sampleText } from '../sample-text.js';
import { XML_TYPE } from '../xml-text.js';
import { entriesOf, VARIABLE, type Variables } from './variables.js';

/** A string, which is kept; a comment, which Postman allows; or a variable outside quotes. */
const JSON_TOKEN = new RegExp(String.raw`("(?:[^"\\]|\\.)*")|//.*|/\*[^*]*\*/|${VARIABLE.source}`, 'g');

/** A request's body as OpenAPI's `content`, or nothing if it is of a kind that cannot be probed. */
export function contentOf(
  body: Entries,
  declaredType: string,
  variables: Variables,
  scrubber: Scrubber,
): Entries | undefined {
  const jsonOf = (text: unknown): Json | undefined =>
    parseJson(
      variables
        .expand(textOf(text) ?? '')
        .replace(JSON_TOKEN, (_, quoted?: string, name?: string) => quoted ?? (name ? '1' : ''))
        .replace(VARIABLE, (_, name: string) => sampleText(name)),
    );
  const asJson = (value: Json): Entries => ({
    [/\+json$/.test(declaredType) ? declaredType : 'application/json']: { example: scrubber.json(value) },
  });
  const asForm = (mediaType: string, list: unknown): Entries => {
    const properties = entriesOf(list)
      .slice(0, BOUNDS.parameters)
      .map(({ key, value, type }) => [
        key,
        type === 'file' ? { format: 'binary' } : { example: scrubber.text(key, variables.fill(value)) },
      ]);
    return { [mediaType]: { schema: { properties: Object.fromEntries(properties) } } };
  };

  if (body.mode === 'urlencoded') return asForm('application/x-www-form-urlencoded', body.urlencoded);
  if (body.mode === 'formdata') return asForm('multipart/form-data', body.formdata);
  if (body.mode === 'graphql') {
    const { query, variables: values } = recordOf(body.graphql);
    return asJson({ query: variables.fill(textOf(query) ?? ''), variables: jsonOf(values) ?? {} });
  }
  const raw = body.mode === 'raw' ? (textOf(body.raw)?.trim() ?? '') : '';
  if (raw.startsWith('<')) {
    const mediaType = XML_TYPE.test(declaredType) ? declaredType : 'application/xml';
    return { [mediaType]: { example: scrubber.xml(variables.fill(raw)) } };
  }
  const json = jsonOf(raw);
  return typeof json === 'object' && json !== null ? asJson(json) : undefined;
}
