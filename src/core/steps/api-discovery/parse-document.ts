import { parse } from 'yaml';
import { inMebibytes } from '../../catalogue/units.js';
import { messageOf, ParapetError } from '../../support/errors.js';
import { truncate } from '../../support/text.js';
import { BOUNDS } from './bounds.js';

/** Reads JSON or YAML. Aliases stay shared and may form cycles, so whatever walks the result bounds itself. */
export function parseDocument(content: string): unknown {
  const text = content.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  if (text.trim() === '') throw new ParapetError('it is empty');
  if (text.trimStart().startsWith('<')) throw new ParapetError('it is HTML or XML, not JSON or YAML');
  const looksLikeJson = /^\s*[{[]/.test(text);
  if (!looksLikeJson) return parseYaml(text, 'YAML');
  try {
    return JSON.parse(text);
  } catch {
    // YAML forgives the trailing commas of edited JSON, and names the line of anything worse.
    if (text.length > BOUNDS.yamlBytes) throw new ParapetError('it is not valid JSON');
    return parseYaml(text, 'JSON');
  }
}

function parseYaml(text: string, language: string): unknown {
  if (text.length > BOUNDS.yamlBytes) {
    throw new ParapetError(`YAML is read up to ${inMebibytes(BOUNDS.yamlBytes)}; convert it to JSON`);
  }
  try {
    return parse(text, {
      merge: true,
      uniqueKeys: false,
      maxAliasCount: BOUNDS.yamlAliases,
      logLevel: 'error',
    });
  } catch (error) {
    // The further lines quote the file, which may hold credentials.
    const [cause = ''] = messageOf(error).split(/:?\n/, 1);
    if (/excessive alias/i.test(cause)) throw new ParapetError('its YAML aliases expand too far');
    throw new ParapetError(`it is not valid ${language}: ${truncate(cause, 200)}`);
  }
}
