import { isRecord } from '../../../../shared/support/objects.js';
import { type Entries, type Json, recordOf, spell, textOf } from '../../../web/api/json.js';
import { PASSWORD_FIELD } from '../credentials.js';
import { SAMPLE_PASSWORD } from '../sample-text.js';
import { escapeXml, mapXmlValues } from '../xml-text.js';
import type { Sampler } from './sampler.js';

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

/** A sample as the schema's `xml` objects say to write it. An example that is XML already stays as it is. */
export function xmlOf(value: Json, schema: unknown, sampler: Sampler): string {
  if (typeof value === 'string' && value.trimStart().startsWith('<'))
    return mapXmlValues(value.trim(), (name, text) => (PASSWORD_FIELD.test(name) ? SAMPLE_PASSWORD : text));
  return DECLARATION + elementOf(value, schema, componentOf(schema) ?? 'root', sampler, true);
}

function elementOf(value: Json, schema: unknown, key: string, sampler: Sampler, isRoot = false): string {
  const { xml, properties, items } = sampler.layoutOf(schema);
  const name = nameOf(xml, key);
  const wrap = (content: string, attributes = ''): string =>
    `<${name}${namespaceOf(xml)}${attributes}>${content}</${name}>`;
  if (Array.isArray(value)) {
    const isWrapped = isRoot || xml.wrapped === true;
    const itemKey = isRoot ? (componentOf(items) ?? 'item') : isWrapped ? (textOf(xml.name) ?? key) : key;
    const content = value.map((item) => elementOf(item, items, itemKey, sampler)).join('');
    return isWrapped ? wrap(content) : content;
  }
  if (!isRecord(value)) return wrap(escapeXml(spell(value)));

  let [attributes, content] = ['', ''];
  for (const [field, item] of Object.entries(value)) {
    const node = properties.get(field);
    const own = sampler.layoutOf(node).xml;
    if (own.attribute !== true) content += elementOf(item, node, field, sampler);
    else {
      const isDeclared = !own.prefix || own.prefix === xml.prefix || attributes.includes(namespaceOf(own));
      attributes += `${isDeclared ? '' : namespaceOf(own)} ${nameOf(own, field)}="${escapeXml(spell(item))}"`;
    }
  }
  return wrap(content, attributes);
}

function componentOf(schema: unknown): string | undefined {
  return /([\w-]+)(?:\.(?:json|ya?ml))?$/.exec(textOf(recordOf(schema).$ref)?.slice(-200) ?? '')?.[1];
}

function nameOf({ name, prefix }: Entries, key: string): string {
  return (
    [textOf(prefix), textOf(name) ?? key].flatMap((part) => (part ? legalName(part) : [])).join(':') || '_'
  );
}

function namespaceOf({ namespace, prefix }: Entries): string {
  if (typeof namespace !== 'string') return '';
  const suffix = typeof prefix === 'string' && prefix !== '' ? `:${legalName(prefix)}` : '';
  return ` xmlns${suffix}="${escapeXml(namespace.slice(0, 500))}"`;
}

function legalName(text: string): string {
  return text.slice(0, 100).replace(/[^\p{L}\d_.-]|^(?=[\d.-])/gu, '_');
}
