import { digestOf } from '../../../shared/support/digest.js';
import { readTags } from './tags.js';

const MAX_SCRIPTS = 500;
const CODE_TYPE = /^(?:module|(?:text|application)\/(?:x-)?(?:java|ecma)script)?(?:;|$)/i;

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
