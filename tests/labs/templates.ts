import { stringify } from 'yaml';
import { zipOf } from '../../src/core/shared/support/zip.js';

// Made-up templates, for made-up products.

export const word = (...words: string[]) => ({ type: 'word', words });
export const dsl = (...expressions: string[]) => ({ type: 'dsl', dsl: expressions, condition: 'and' });
export const at = (...paths: string[]) => ({ path: paths.map((path) => `{{BaseURL}}${path}`) });

/** By default it looks for "Acme" at `/acme`. */
export function template(id: string, request: object = {}, { info, ...rest }: Record<string, unknown> = {}) {
  const http = [{ ...('raw' in request ? {} : at('/acme')), matchers: [word('Acme')], ...request }];
  const content = stringify({
    id,
    info: { name: id, author: 'me', severity: 'Medium', ...(info as object) },
    http,
    ...rest,
  });
  return { name: `${id}.yaml`, content };
}

export async function zipped(files: { name: string; content: string }[], modified?: Date): Promise<Buffer> {
  async function* entries() {
    for (const { name, content } of files)
      yield { name: `main/${name}`, content: Buffer.from(content), modified };
  }
  const chunks: Buffer[] = [];
  for await (const chunk of zipOf(entries())) chunks.push(chunk);
  return Buffer.concat(chunks);
}
