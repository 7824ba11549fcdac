import * as z from 'zod';
import { parseBoundedJson } from '../../../shared/readers/parse-json.js';
import { truncate } from '../../../shared/support/text.js';
import { maskCredentials } from '../../secrets/credentials.js';

const STARTS_AS_MAP = /^\s*\{\s*"version"\s*:\s*3\s*,.{0,500}"(?:sources|mappings|names|sections)"\s*:/s;

const plainMapSchema = z.object({
  version: z.literal(3),
  mappings: z.string(),
  sources: z.array(z.unknown()),
  sourcesContent: z.array(z.unknown()).nullish(),
});
const indexMapSchema = z.object({ version: z.literal(3), sections: z.array(z.unknown()) });
const sectionSchema = z.object({ map: plainMapSchema });

export interface OriginalSource {
  path: string;
  content: string | undefined;
  isThirdParty: boolean;
}

export interface SourceMap {
  sources: OriginalSource[];
  /** Only its start could be read. */
  isCut: boolean;
}

const MAX_SOURCES = 20_000;

/** Recognises a source map by its content, whatever its status line and type say. */
export function readSourceMap(served: string): SourceMap | undefined {
  // The format allows a first line that keeps the file from being run as a script.
  const text = served.replace(/^\)\]\}'?[^\n]*\n/, '');
  const json = parseBoundedJson(text);
  if (json === undefined)
    return STARTS_AS_MAP.test(text.slice(0, 1000)) ? { sources: [], isCut: true } : undefined;

  const sections = indexMapSchema.safeParse(json).data?.sections.slice(0, MAX_SOURCES) ?? [{ map: json }];
  const maps = sections.flatMap((section) => sectionSchema.safeParse(section).data?.map ?? []);
  if (maps.length === 0) return undefined;
  const entries = maps.flatMap(({ sources, sourcesContent }) =>
    sources.map((path, index) => ({ path, content: sourcesContent?.[index] })),
  );
  const sources = entries.slice(0, MAX_SOURCES).map(({ path, content }): OriginalSource => {
    const name = typeof path === 'string' ? path.slice(0, 4096) : 'a file without a name';
    return {
      path: truncate(maskCredentials(name).masked, 200),
      content: typeof content === 'string' ? content : undefined,
      isThirdParty: /(?:^|\/)(?:node_modules|bower_components|~)\//.test(name),
    };
  });
  return { sources, isCut: entries.length > MAX_SOURCES };
}

/** What a script's last `sourceMappingURL` comment names. A bundler's runtime has such text in its strings too. */
export function mapReferenceIn(script: string): string | undefined {
  const at = script.lastIndexOf('sourceMappingURL=');
  if (at < 0 || !/\/[/*][#@] ?$/.test(script.slice(Math.max(0, at - 4), at))) return undefined;
  const start = at + 'sourceMappingURL='.length;
  const length = script.slice(start).search(/[\s"'`*\\]|$/);
  const endsInString = /["'`\\]/.test(script.charAt(start + length));
  return length === 0 || endsInString ? undefined : script.slice(start, start + length);
}

/** The text of a map that is embedded as a `data:` URL. */
export function embeddedMapOf(reference: string): string | undefined {
  const head = /^data:[^,]{0,100};base64,/.exec(reference)?.[0];
  return head === undefined ? undefined : Buffer.from(reference.slice(head.length), 'base64').toString();
}
