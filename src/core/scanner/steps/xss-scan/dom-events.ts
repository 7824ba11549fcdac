// The sources that come as events, once a page has loaded. From then on the page's requests fail, so nothing is sent.

import { destructionInLabels } from '../../../platform/net/writes/words.js';
import { MARKER_PREFIX } from '../../web/pages/marker.js';
import { namesInStrings } from './dom-sources.js';
import { WATCH } from './dom-watcher.js';

const MAX_FIELDS = 30;
const MAX_CLICKS = 8;
const MAX_COMMANDS = 16;
const MAX_COMMAND_KEYS = 3;
const MAX_TRUSTED_HOSTS = 3;
/** A page that waits for the typing to pause is made to wait no longer than this. */
const MAX_DELAY_MS = 20;
const HOST = /(?<=["'`]\.?|\/\/|\\\/\\\/|\/\^?)(?:[a-z\d-]{1,63}\\?\.){1,5}[a-z]{2,20}/g;

/** In a task of its own: under the debugger's call, Trusted Types would not see an eval. */
function offline(action: string): string {
  return `setTimeout(() => {
    const watch = ${WATCH};
    const { setTimeout } = self;
    watch.isOffline = true;
    self.setTimeout = (work, delay, ...rest) => setTimeout(work, Math.min(delay, ${MAX_DELAY_MS}), ...rest);
    try { ${action} } finally { self.setTimeout = setTimeout; watch.catchUp() }
  })`;
}

/** For a page that reads its fragment only when that changes. */
export const CHANGE_FRAGMENT = offline(
  `dispatchEvent(new HashChangeEvent('hashchange', { newURL: location.href, oldURL: location.href.split('#')[0] }))`,
);

/** Types into each text field, then sends its form and presses the buttons beside it. */
export function typing(value: string): string {
  return offline(`
    const fields = [...document.querySelectorAll('input, textarea')]
      .filter((field) => /^(?:text|search|url|email|textarea)$/.test(field.type) && !field.readOnly && !field.disabled)
      .slice(0, ${MAX_FIELDS});
    addEventListener('submit', (event) => event.preventDefault());
    const buttons = new Set();
    for (const field of fields) {
      const text = ${JSON.stringify(value)}.slice(0, field.maxLength < 0 ? Infinity : field.maxLength);
      // Through the prototype's setter, or a framework would not notice.
      Reflect.set(field instanceof HTMLInputElement ? HTMLInputElement.prototype : HTMLTextAreaElement.prototype, 'value', text, field);
      for (const type of ['input', 'keyup', 'change', 'blur', 'focusout']) field.dispatchEvent(new Event(type, { bubbles: true }));
      const around = field.form ?? field.parentElement?.parentElement;
      for (const button of around?.querySelectorAll('button, input[type=button], input[type=submit], [onclick]') ?? []) buttons.add(button);
    }
    for (const form of new Set(fields.map((field) => field.form)))
      form?.dispatchEvent(new SubmitEvent('submit', { bubbles: true, cancelable: true }));
    for (const button of [...buttons].slice(0, ${MAX_CLICKS})) button.click?.();
    for (const field of fields)
      for (const type of ['keydown', 'keypress', 'keyup'])
        field.dispatchEvent(new KeyboardEvent(type, { key: 'Enter', keyCode: 13, which: 13, bubbles: true }));`);
}

/**
 * Posts the value from other origins: as it is, and as every property that a listener asks for, of an object or of
 * JSON. The strings in the listeners' code are tried as commands, and its host names as the start of an origin.
 */
export function messaging(value: string, listeners: readonly string[], page: URL): string {
  const code = listeners.join('\n');
  const hosts = [...new Set(code.match(HOST))].slice(0, MAX_TRUSTED_HOSTS);
  const origins = [
    `${page.protocol}//${page.hostname.replace(/[[\]:]/g, '')}`,
    ...hosts.map((host) => `https://${host.replaceAll('\\', '')}`),
  ].map((start) => `${start}.${MARKER_PREFIX}.invalid`);
  const commands = namesInStrings(code)
    .filter((name) => !destructionInLabels([name]))
    .slice(0, MAX_COMMANDS);
  return offline(`
    const { value, origins, commands } = ${JSON.stringify({ value, origins, commands })};
    const frame = document.documentElement.appendChild(document.createElement('iframe'));
    const source = frame.contentWindow;
    const { parse } = JSON;
    const asked = new Set();
    const objectOf = (filled, depth, [commandAt, command] = [], path = '') => new Proxy(filled, {
      has: () => true,
      get(_, key) {
        if (typeof key !== 'string' || key in filled || key === 'toJSON') return filled[key];
        const at = path + '.' + key;
        if (depth === 1 && !path) asked.add(at);
        return filled[key] = at === commandAt ? command : depth > 1 ? objectOf({}, depth - 1, [], at) : value;
      },
    });
    const post = (origin, data, parsed) => {
      let isParsed = false;
      JSON.parse = (text, ...rest) => text === data && (isParsed = true) && parsed || parse(text, ...rest);
      const seen = watch.sightings.size;
      for (const listener of [...watch.listeners, self.onmessage]) {
        try { (listener?.handleEvent?.bind(listener) ?? listener)?.call(self, new MessageEvent('message', { data, origin, source }))?.catch?.(() => {}) } catch {}
      }
      JSON.parse = parse;
      watch.catchUp();
      const shown = JSON.stringify(parsed ?? data);
      for (const sighting of [...watch.sightings.values()].slice(seen)) sighting.cause = 'after the message ' + shown + ' from ' + origin;
      return isParsed;
    };
    for (const origin of origins) {
      const ways = [(object) => post(origin, object)];
      if (post(origin, value)) ways.push((object) => post(origin, '{"":0}', object));
      for (const send of ways) {
        asked.clear();
        for (const depth of [1, 2]) send(objectOf({}, depth));
        for (const key of [...asked].slice(0, ${MAX_COMMAND_KEYS}))
          for (const command of commands) for (const depth of [1, 2]) send(objectOf({}, depth, [key, command]));
      }
    }
    frame.remove();`);
}
