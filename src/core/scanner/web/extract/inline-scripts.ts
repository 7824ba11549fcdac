import { digestOf } from '../../../shared/support/digest.js';
import { readTags } from './tags.js';

const MAX_SCRIPTS = 500;
const CODE_TYPE = /^(?:module|(?:text|application)\/(?:x-)?(?:java|ecma)script)?(?:;|$)/i;
const READS_A_SOURCE =
  /location|document\.(?:URL|documentURI|baseURI|referrer|cookie)|window\.name|(?:local|session)Storage|onmessage|\.data\b|\.value\b/;
const STRING = /"(?:[^"\\\n]|\\.){0,5000}"|'(?:[^'\\\n]|\\.){0,5000}'/g;
const IDENTIFIER = /\b(?!(?:true|false|null)\b)[a-z_]\w*/gi;

export interface InlineScript {
  text: string;
  /** False for JSON and templates, which a browser does not run. */
  isCode: boolean;
  digest: string;
}

export function inlineScriptsOf(html: string): { scripts: InlineScript[]; isOverfull: boolean } {
  const scripts: InlineScript[] = [];
  let isOverfull = false;
  let open: { isCode: boolean; text: string } | undefined;
  const finish = (): void => {
    if (open && open.text.trim() !== '') {
      if (scripts.length < MAX_SCRIPTS) scripts.push({ ...open, digest: digestOf(open.text) });
      else isOverfull = true;
    }
    open = undefined;
  };
  if (!/<script/i.test(html)) return { scripts, isOverfull };

  readTags(html, {
    open(tag, attributes) {
      if (tag !== 'script') return;
      open = {
        isCode: !attributes.has('src') && CODE_TYPE.test(attributes.get('type')?.trim() ?? ''),
        text: '',
      };
    },
    text(piece) {
      if (open) open.text += piece;
    },
    close: finish,
    comment() {},
    declaration() {},
  });
  finish();
  return { scripts, isOverfull };
}

/**
 * A page's inline code, without the data that the server has written into it. In a script that reads a source of
 * DOM XSS, the strings stay in its outline: they name its sources and hold its markup.
 */
export function inlineCodeOf(html: string): { names: string; outline: string; readsSource: boolean }[] {
  return inlineScriptsOf(html).scripts.flatMap(({ text, isCode }) => {
    if (!isCode) return [];
    const code = text.replace(STRING, ' ');
    const [names, readsSource] = [code.match(IDENTIFIER)?.join() ?? '', READS_A_SOURCE.test(code)];
    return { names, readsSource, outline: readsSource ? text.replace(/\d+/g, '') : names };
  });
}

/** Equal for pages whose inline scripts do the same with the sources of DOM XSS. Empty if none reads one. */
export function inlineReadersOf(html: string): string {
  const scripts = READS_A_SOURCE.test(html) ? inlineCodeOf(html) : [];
  const names = scripts.flatMap(({ names, readsSource }) =>
    readsSource ? names.replace(/\d+/g, '').split(',') : [],
  );
  return names.length === 0 ? '' : digestOf([...new Set(names)].sort().join());
}
