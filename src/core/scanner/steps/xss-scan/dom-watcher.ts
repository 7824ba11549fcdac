// The script that runs before a page's own: it plants values in the sources beyond the URL, and watches the sinks.

import { MARKER_PREFIX } from '../../web/pages/marker.js';

/** In a page: the watcher's state. */
export const WATCH = `self.${MARKER_PREFIX}Watch`;

const MAX_SIGHTINGS = 100;
const MAX_VALUE_LENGTH = 200_000;
const MAX_READS = 100;
const MAX_CALLERS = 20;

const STATE = `
  const watch = ${WATCH} = {
    values: {}, markers: /$^/, isOffline: false,
    sightings: new Map(), reads: new Map(), decoded: new Map(), listeners: new Set(),
    plant(values, markers) {
      if (self !== top) return;
      watch.values = values;
      watch.markers = new RegExp(markers.join('|') || '$^', 'i');
      // A probe calls its marker with 1. The page itself may call it by name, with anything else.
      for (const marker of markers) self[marker] = (argument) => see(argument === 1 ? 'ran' : 'called', marker, {}, '');
    },
  };
  const holds = (text) => typeof text === 'string' && watch.markers.test(text);
  const caller = () => {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 20;
    const { stack } = new Error();
    Error.stackTraceLimit = limit;
    return String(stack).replace(/[?#]\\S*(?=:\\d+:\\d+)/g, '');
  };
  const see = (sink, text, more, by) => {
    if (!holds(text) || watch.sightings.size >= ${MAX_SIGHTINGS} || watch.sightings.has(sink + text)) return;
    const from = Math.max(0, text.search(watch.markers) - ${MAX_VALUE_LENGTH / 2});
    const value = text.slice(from, from + ${MAX_VALUE_LENGTH});
    watch.sightings.set(sink + text, { sink, value, by: by ?? caller(), ...more });
  };
  const noteIn = (notes, key) => {
    const callers = notes.get(key) ?? new Set();
    if (notes.size < ${MAX_READS} && callers.size < ${MAX_CALLERS}) notes.set(key, callers.add(caller()));
  };
  const wrap = (owner, name, around) => {
    owner[name] = new Proxy(owner[name], {
      apply: (original, subject, values) => around((...others) => Reflect.apply(original, subject, others), values, subject),
    });
  };
  const wrapAccessor = (owner, name, { get, set }) => {
    const accessor = Object.getOwnPropertyDescriptor(owner, name);
    if (get) wrap(accessor, 'get', (read) => get(read()));
    if (set) wrap(accessor, 'set', (write, [value], subject) => { write(value); set(value, subject) });
    Object.defineProperty(owner, name, accessor);
  };`;

// Nothing is really stored, so no load sees another's values and the server sees none.
const SOURCES = `
  const read = (source, own) => { noteIn(watch.reads, source); return watch.values[source] ?? own };
  wrapAccessor(self, 'name', { get: (own) => read('window.name', own), set: () => delete watch.values['window.name'] });
  wrapAccessor(Document.prototype, 'referrer', { get: (own) => read('document.referrer', own) });
  wrapAccessor(Document.prototype, 'cookie', {
    get(own) {
      const planted = Object.keys(watch.values).filter((source) => source.startsWith('cookie '));
      const others = own.split('; ').filter((pair) => pair && !planted.includes('cookie ' + pair.split('=')[0]));
      for (const pair of others) read('cookie ' + pair.split('=')[0]);
      read('document.cookie');
      return [...planted.map((source) => source.slice(7) + '=' + watch.values[source]), ...others].join('; ');
    },
    set: (value) => see('kept', String(value)),
  });
  for (const area of ['localStorage', 'sessionStorage']) {
    let proxy;
    const keep = (store, key, value) => { see('kept', String(value)); store.setItem(key, value); return true };
    wrapAccessor(self, area, { get: (store) => proxy ??= new Proxy(store, {
      get(_, key) {
        if (key === 'getItem') return (name) => read(area + ' ' + name, store.getItem(name));
        if (key === 'setItem') return (name, value) => void keep(store, name, value);
        if (typeof key === 'string' && !(key in Storage.prototype)) return read(area + ' ' + key, store[key]);
        return typeof store[key] === 'function' && key !== 'constructor' ? store[key].bind(store) : store[key];
      },
      set: keep,
    }) });
  }

  const decode = (text) => {
    if (holds(text)) for (const marker of text.match(new RegExp(watch.markers, 'gi'))) noteIn(watch.decoded, marker);
    return text;
  };
  for (const name of ['decodeURIComponent', 'unescape']) wrap(self, name, (run, values) => decode(run(...values)));
  wrap(self, 'decodeURI', (run, values) => { const text = run(...values); see('read', text); return text });
  const { get: valueOf } = URLSearchParams.prototype;
  for (const name of ['get', 'getAll', 'has'])
    wrap(URLSearchParams.prototype, name, (run, values, all) => {
      const result = run(...values);
      if (decode(valueOf.call(all, values[0])) === null && holds(String(all))) read('parameter ' + values[0]);
      return result;
    });
  for (const name of ['forEach', 'entries', 'values', Symbol.iterator])
    wrap(URLSearchParams.prototype, name, (run, values, all) => { decode(String(all)); return run(...values) });
  addEventListener('error', ({ message, filename, lineno }) => see('read', message, {}, lineno + filename.replace(/[?#].*/, '')));

  for (const [name, change] of [['addEventListener', 'add'], ['removeEventListener', 'delete']])
    wrap(EventTarget.prototype, name, (run, values, target) => {
      if ((target ?? self) === self && values[0] === 'message' && values[1]) watch.listeners[change](values[1]);
      return run(...values);
    });`;

// Trusted Types hand every string that is parsed as markup or code to a default policy. Nothing else sees a direct eval.
const PARSERS = `
  try {
    // Where the page enforces them itself this throws, and its own policies stay in charge.
    document.createElement('div').innerHTML = '';
    let own;
    const rule = (name, sink) => (value, type, place) => {
      const result = own?.[name] ? own[name](value, type, place) : value;
      if (sink) see(place === 'Function' ? 'function' : sink, result);
      return result;
    };
    trustedTypes.createPolicy('default', {
      createHTML: rule('createHTML', 'markup'),
      createScript: rule('createScript', 'code'),
      createScriptURL: rule('createScriptURL'),
    });
    wrap(TrustedTypePolicyFactory.prototype, 'createPolicy', (create, [name, rules]) => {
      if (name === 'default') own = rules;
      return create(name === 'default' ? 'own-default' : name, rules);
    });
    const head = document.createElement('head');
    Object.assign(head.appendChild(document.createElement('meta')),
      { httpEquiv: 'Content-Security-Policy', content: "require-trusted-types-for 'script'" });
    (document.documentElement ?? document).appendChild(head).remove();
  } catch {}
  for (const [name, sink] of [['createHTML', 'markup'], ['createScript', 'code']])
    wrap(TrustedTypePolicy.prototype, name, (create, values) => {
      const result = create(...values);
      see(sink, String(result));
      return result;
    });`;

const ELEMENTS = `
  const matters = (tag, { name, value }) => holds(name) || (holds(value) &&
    (/^(?:on|style$|srcdoc$)/.test(name) || tag === 'script' || /^\\s*javascript:/i.test(value) ||
      (/^(?:src|data|(?:xlink:)?href|(?:form)?action)$/.test(name) && holds(value.replace(/[?#].*/s, '')))));
  const inspect = (element, only = matters) => {
    const tag = element.localName;
    if (tag === 'style') see('style', element.textContent, {}, '');
    if (!(element.attributes instanceof NamedNodeMap) || ![...element.attributes].some((one) => only(tag, one))) return;
    const attributes = [...element.attributes].map(({ name, value }) => [name, value.slice(0, ${MAX_VALUE_LENGTH})]);
    see('element', '<' + [tag, ...attributes.map(([name, value]) => name + '="' + value + '"')].join(' ') + '>', { tag, attributes }, '');
  };
  const inspectChanges = (changes) => {
    const elements = new Set();
    for (const { target, addedNodes } of changes) {
      elements.add(target);
      for (const node of addedNodes)
        if (node instanceof Element && !elements.has(node))
          for (const element of [node, ...Element.prototype.querySelectorAll.call(node, '*')]) elements.add(element);
    }
    for (const element of elements) inspect(element);
  };
  const observer = new MutationObserver(inspectChanges);
  const observe = (root) => { observer.observe(root, { subtree: true, childList: true, attributes: true }); return root };
  watch.catchUp = () => inspectChanges(observer.takeRecords());
  observe(document);
  wrap(Element.prototype, 'attachShadow', (attach, values) => observe(attach(...values)));
  // Handlers also fire in an element that is not attached, unless its document is inert, as a sanitiser's is.
  wrapAccessor(Element.prototype, 'innerHTML', { set(value, element) {
    if (element.isConnected || element.ownerDocument !== document || !holds(String(value))) return;
    for (const inner of element.querySelectorAll('*')) if (inner.localName !== 'style') inspect(inner, (_, { name }) => holds(name));
  } });`;

// A probe's host is never asked. Its answer is made up here, and is inert as code and as markup.
const REQUESTS = `
  const route = (url) => {
    if (watch.isOffline) throw new TypeError('Failed to fetch');
    see('request', url);
    const [, marker] = /(${MARKER_PREFIX}[a-z]{6})\\.invalid$/.exec(URL.parse(url, document.baseURI)?.hostname) ?? [];
    return marker && 'data:text/html,' + encodeURIComponent(marker + '(1)//<' + marker + ' on' + marker + '=1>');
  };
  wrap(self, 'fetch', async (send, values) => {
    const answer = route(String(values[0]?.url ?? values[0]));
    return answer ? send(answer) : send(...values);
  });
  wrap(XMLHttpRequest.prototype, 'open', (open, [method, url, ...rest]) => open(method, route(String(url)) ?? url, ...rest));
  wrap(self, 'open', (_, [url]) => { see('link', String(url)); return null });
  for (const name of ['back', 'forward', 'go']) wrap(History.prototype, name, () => {});
  wrap(self, 'close', () => {});`;

export const WATCHER = `{${STATE}${SOURCES}${PARSERS}${ELEMENTS}${REQUESTS}}`;
