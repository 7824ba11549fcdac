import * as z from 'zod';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { digestOf } from '../../../shared/support/digest.js';
import type { Notebook } from '../../engine/notebook.js';
import { decodeBody } from '../extract/index.js';
import { inlineCodeOf } from '../extract/inline-scripts.js';
import type { Page } from '../pages/page.js';

const TOPIC = 'use of the address';
const MAX_NOTES = 10_000;
const MAX_NAMES = 24;
const NAMED_PARAMETER = /\.get\(\s*["']([\w-]{1,40})["']\s*\)/g;

/** The names of the parameters that a page's code may ask for. */
const addressUseSchema = z.object({ names: z.array(z.string()) });
export type AddressUse = z.infer<typeof addressUseSchema>;

const usesByResponse = new WeakMap<HttpResponse, AddressUse>();

/** Notes what a page that was opened and the code that it loaded make of its address, which saves DOM XSS a load. */
export function noteAddressUse(url: string, code: readonly HttpResponse[], notes: Notebook): AddressUse {
  const uses = code.map(addressUseIn);
  const use = {
    names: [...new Set(uses.flatMap(({ names }) => names))].slice(0, MAX_NAMES),
  };
  notes.write({ topic: TOPIC, key: url, value: JSON.stringify(use) }, MAX_NOTES);
  return use;
}

export function notedAddressUse(url: string, notes: Notebook): AddressUse | undefined {
  const json = notes.on(TOPIC).get(url);
  return json === undefined ? undefined : addressUseSchema.parse(JSON.parse(json));
}

/** Equal for pages that run the same code, whatever data the server has written into it. */
export function digestOfCode({ text, links }: Page): string {
  const inline = inlineCodeOf(text).map(({ outline }) => outline);
  const files = links.flatMap(({ use, url }) =>
    use === 'active' && /\.[cm]?js$|\/[a-z]+$/i.test(url.pathname) ? url.pathname : [],
  );
  return digestOf([...new Set([...inline, ...files])].join('\n'));
}

function addressUseIn(response: HttpResponse): AddressUse {
  let use = usesByResponse.get(response);
  if (!use) {
    const code = decodeBody(response);
    const names = [...new Set([...code.matchAll(NAMED_PARAMETER)].map(([, name = '']) => name))];
    // A slice of the text would keep all of it alive.
    use = structuredClone({ names: names.slice(0, MAX_NAMES) });
    usesByResponse.set(response, use);
  }
  return use;
}
