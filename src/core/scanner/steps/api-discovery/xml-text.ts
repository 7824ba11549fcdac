export { escapeUTF8 as escapeXml } from 'entities';

export const XML_TYPE = /^(?:application|text)\/(?:[\w.-]{1,100}\+)?xml\b/i;

const ELEMENT = /(<([\w:.-]{1,100})(?:\s[^<>]{0,1000})?>)([^<]*|<!\[CDATA\[[^\]]{0,2000}\]\]>)(?=<\/)/g;
const ATTRIBUTE = /(\s(?!xmlns\b)([\w:.-]{1,100})\s?=\s?(["']))([^<"']*)(?=\3[^<>]{0,1000}>)/g;

/** Replaces the text of elements and attributes, as it is written, and leaves the markup alone. */
export function mapXmlValues(xml: string, map: (name: string, value: string) => string): string {
  const local = (name: string): string => name.replace(/.*:/, '');
  return xml
    .replace(ELEMENT, (_, tag: string, name: string, value: string) => tag + map(local(name), value))
    .replace(ATTRIBUTE, (_, lead: string, name: string, __, value: string) => lead + map(local(name), value));
}
