import * as z from 'zod';
import type { Knowledge } from '../intel/knowledge.js';
import { onceEach, type Software, softwareInHeader, softwareOf } from '../intel/software.js';
import { parseServerHeader } from '../protocols/server-header.js';
import type { Page } from '../web/pages/page.js';

/** A text in which a page may name its software. */
export const signSchema = z.object({
  where: z.enum(['Server header', 'X-Powered-By header', 'generator tag', 'error page']),
  text: z.string(),
});
export type Sign = z.infer<typeof signSchema>;

const ERROR_PAGE_FOOTER =
  /<(?:center|address|h3)>((?:nginx|openresty|Apache(?: Tomcat)?)\/\d[\w.-]{1,20}(?: \([\w /]{1,30}\))?)/i;
const NAME_THEN_VERSION = /^([a-z][a-z!. ]{0,40}?)[ /]v?(\d\w*(?:\.\w+)*)/i;

/** Those that may hold a version. */
export function signsOn(page: Page): Sign[] {
  const texts: Record<Sign['where'], string | undefined> = {
    'Server header': page.header('server'),
    'X-Powered-By header': page.header('x-powered-by'),
    'generator tag': page.document.meta.get('generator'),
    'error page': page.status >= 400 ? ERROR_PAGE_FOOTER.exec(page.text.slice(-2000))?.[1] : undefined,
  };
  return signSchema.shape.where.options.flatMap((where) => {
    const text = page.quote(texts[where] ?? '');
    return /\d/.test(text) ? [{ where, text }] : [];
  });
}

export async function softwareIn(
  signs: readonly Sign[],
  knowledge: Knowledge,
): Promise<{ software: Software; sign: Sign }[]> {
  const server = signs.find(({ where }) => where === 'Server header')?.text ?? '';
  const found = [];
  for (const sign of signs) {
    for (const software of await read(sign, server, knowledge))
      if (software?.version) found.push({ software, sign });
  }
  return onceEach(found);
}

async function read(
  { where, text }: Sign,
  server: string,
  knowledge: Knowledge,
): Promise<(Software | undefined)[]> {
  if (where === 'Server header') {
    const { product, version } = parseServerHeader(text);
    const first =
      (await knowledge.recognise(['http_header.server'], text)) ??
      (product ? softwareOf(product, version, text) : undefined);
    return [first, ...softwareInHeader(text)];
  }
  if (where === 'X-Powered-By header') {
    // A language mostly comes from the same packager as its server.
    const own = softwareInHeader(text).map(({ name, version }) =>
      softwareOf(name, version, `${text} ${server}`),
    );
    return [...own, await knowledge.recognise(['http_header.x-powered-by'], text)];
  }
  const [, name, version] = NAME_THEN_VERSION.exec(text) ?? [];
  return name && version ? [softwareOf(name, version, text)] : [];
}
