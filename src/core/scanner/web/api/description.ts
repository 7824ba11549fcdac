import { ParapetError } from '../../../shared/support/errors.js';
import { isRecord } from '../../../shared/support/objects.js';
import { truncate } from '../../../shared/support/text.js';
import { type Entries, recordOf } from './json.js';
import { parseDocument } from './parse-document.js';

export interface Description {
  format: 'openapi' | 'har' | 'postman' | 'postman environment';
  document: Entries;
}

const VERSION_FIELD = /(?:^|[\s{,])["']?(?:openapi|swagger)["']?\s{0,9}:\s{0,9}["']?[23]\b[\d.]{0,9}["']?/;
const PATHS_FIELD = /(?:^|[\s{,])["']?paths["']?\s{0,9}:/;

/** A cheap sign that a text is worth parsing. */
export function looksLikeOpenApi(text: string): boolean {
  return !text.trimStart().startsWith('<') && VERSION_FIELD.test(text) && PATHS_FIELD.test(text);
}

/** The field by which a text is known as a description. */
export function versionLineOf(text: string): string | undefined {
  return VERSION_FIELD.exec(text)?.[0].replace(/^[\s{,]/, '');
}

/** Recognises a description by its content, or throws a `ParapetError` that says what is wrong with "it". */
export function readDescription(text: string): Description {
  const document = recordOf(parseDocument(text));
  if (Array.isArray(recordOf(document.log).entries)) return { format: 'har', document };

  // Postman's own API wraps what it exports.
  const exported = recordOf(document.collection ?? document.environment ?? document);
  if (Array.isArray(exported.item)) return { format: 'postman', document: exported };
  if (Array.isArray(exported.values)) return { format: 'postman environment', document: exported };
  if (Array.isArray(exported.requests))
    throw new ParapetError('it is a Postman collection of version 1; export it as version 2.1');

  const version = document.openapi ?? document.swagger ?? document.swaggerVersion;
  if (typeof version !== 'string' && typeof version !== 'number') {
    throw new ParapetError(
      'it is not OpenAPI, Swagger, Postman or HAR: it has no "openapi", "swagger", "item" or "log.entries"',
    );
  }
  if (!/^[23](?:\.|$)/.test(String(version))) {
    throw new ParapetError(
      `its version is ${truncate(String(version), 20)}; Swagger 2 and OpenAPI 3 are read`,
    );
  }
  if (!isRecord(document.paths)) throw new ParapetError('it has no "paths"');
  return { format: 'openapi', document };
}
