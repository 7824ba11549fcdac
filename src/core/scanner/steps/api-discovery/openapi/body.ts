import { isRecord } from '../../../../shared/support/objects.js';
import { type Entries, type Json, listOf, recordOf, spell, textOf } from '../../../web/api/json.js';
import type { Field, RequestTemplate } from '../../../web/requests/request-template.js';
import { XML_TYPE } from '../xml-text.js';
import type { Sampler } from './sampler.js';
import { xmlOf } from './xml.js';

export interface SampleBody {
  body: RequestTemplate['body'];
  /** Where plain `application/json` would be refused. */
  mediaType?: string;
  /** Where XML is taken too. */
  xmlBody?: RequestTemplate['body'];
}

const KINDS = [
  ['json', /^application\/json\b/i],
  ['json', /[/+]json\b|^(?:\*|application)\/\*/i],
  ['form', /x-www-form-urlencoded/i],
  ['multipart', /^multipart\/form-data/i],
] as const;

/** OpenAPI 3 gives a schema for each media type. */
export function bodyOfContent(content: Entries, sampler: Sampler): SampleBody {
  const [usual, xmlBody] = [usualBodyOf(content, sampler), xmlBodyOf(content, sampler)];
  return usual.body ? { ...usual, xmlBody } : { body: xmlBody };
}

function xmlBodyOf(content: Entries, sampler: Sampler): RequestTemplate['body'] {
  const [key = '', node] = Object.entries(content).find(([each]) => XML_TYPE.test(each)) ?? [];
  const mediaType = XML_TYPE.exec(key)?.[0];
  if (mediaType === undefined) return null;
  const media = recordOf(node);
  const value = sampler.sampleOf({ ...media, schema: media.schema ?? { type: 'object' } }, '');
  return { type: 'raw', mediaType, text: xmlOf(value, media.schema, sampler) };
}

function usualBodyOf(content: Entries, sampler: Sampler): SampleBody {
  const mediaTypes = Object.keys(content);
  for (const [type, pattern] of KINDS) {
    const mediaType = mediaTypes.find((each) => pattern.test(each));
    if (mediaType === undefined) continue;
    const media = recordOf(content[mediaType]);
    const value = sampler.sampleOf({ ...media, schema: media.schema ?? { type: 'object' } }, '');
    if (type === 'json') {
      const isSpecial = /^application\/[\w.-]{1,100}\+json$/.test(mediaType);
      return { body: { type, value }, mediaType: isSpecial ? mediaType : undefined };
    }
    const files = sampler.filesIn(media.schema);
    const entries: [string, Json][] = isRecord(value) ? Object.entries(value as Record<string, Json>) : [];
    return {
      body: { type, fields: entries.map(([name, item]) => fieldOf(name, item, files.includes(name))) },
    };
  }
  return { body: null };
}

/** Swagger 2 gives the body as one parameter, or a form as many. */
export function bodyOfParameters(
  parameters: readonly Entries[],
  consumes: unknown,
  sampler: Sampler,
): SampleBody {
  const mediaTypes = listOf(consumes).flatMap((each) => textOf(each) ?? []);
  const whole = parameters.find((parameter) => parameter.in === 'body');
  if (whole) {
    const offered = mediaTypes.length > 0 ? mediaTypes : ['application/json'];
    return bodyOfContent(Object.fromEntries(offered.map((mediaType) => [mediaType, whole])), sampler);
  }
  const fields = parameters
    .filter((parameter) => parameter.in === 'formData')
    .map((parameter) => {
      const name = String(parameter.name);
      return fieldOf(name, sampler.sampleOf(parameter, name), parameter.type === 'file');
    });
  if (fields.length === 0) return { body: null };
  const isOnlyMultipart = mediaTypes.length > 0 && mediaTypes.every((each) => each.startsWith('multipart/'));
  const isMultipart = isOnlyMultipart || fields.some(({ type }) => type === 'file');
  return { body: { type: isMultipart ? 'multipart' : 'form', fields } };
}

function fieldOf(name: string, value: Json, isFile: boolean): Field {
  return isFile ? { name, value: '', type: 'file' } : { name, value: spell(value), type: 'text' };
}
