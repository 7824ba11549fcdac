import { inMebibytes } from '../../../shared/catalogue/units.js';
import { exceedsBounds, parseJson, TOO_DEEP } from '../../../shared/readers/parse-json.js';
import { parseYaml } from '../../../shared/readers/parse-yaml.js';
import { messageOf, ParapetError } from '../../../shared/support/errors.js';

const BOUNDS = {
  /** The YAML parser needs seconds for this much, and nothing else runs meanwhile. */
  yamlBytes: 8 * 1024 * 1024,
  /** Enough for an anchor that every operation uses; a bomb passes it at once. */
  yamlAliases: 20_000,
};

/** Reads JSON or YAML. Aliases stay shared and may form cycles, so whatever walks the result bounds itself. */
export function parseDocument(content: string): unknown {
  const text = content.replace(/^\uFEFF/, '');
  if (text.trim() === '') throw new ParapetError('it is empty');
  if (text.trimStart().startsWith('<')) throw new ParapetError('it is HTML or XML, not JSON or YAML');
  const looksLikeJson = /^\s*[{[]/.test(text);
  if (!looksLikeJson) return readYaml(text, 'YAML');
  const json = parseJson(text);
  if (json !== undefined) return json;
  if (exceedsBounds(text)) throw new ParapetError(TOO_DEEP);
  // YAML forgives the trailing commas of edited JSON, and names the line of anything worse.
  if (text.length > BOUNDS.yamlBytes) throw new ParapetError('it is not valid JSON');
  return readYaml(text, 'JSON');
}

function readYaml(text: string, language: string): unknown {
  if (text.length > BOUNDS.yamlBytes) {
    throw new ParapetError(`YAML is read up to ${inMebibytes(BOUNDS.yamlBytes)}; convert it to JSON`);
  }
  try {
    return parseYaml(text, { merge: true, allowsRepeatedKeys: true, maxAliasCount: BOUNDS.yamlAliases });
  } catch (error) {
    throw new ParapetError(messageOf(error).replace('valid YAML', `valid ${language}`));
  }
}
