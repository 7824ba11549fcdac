// The script that runs in each page before its own. It finds what a user could click, and clicks it.

import { MARKER_PREFIX } from '../../../web/pages/marker.js';
import { TYPED_VALUES } from '../../../web/requests/submission.js';

const MAX_DOM_LENGTH = 2_000_000;
const MAX_ELEMENTS = 20_000;
const MAX_CONTROLS = 600;
const MAX_FRAMES = 10;
/** An element with a handler and more elements than this in it listens for them, and is no control itself. */
const MAX_PARTS_OF_A_CONTROL = 80;
const MAX_EVENTS_OF_A_CONTROL = 40;
/** What a click, or a page that shows nothing yet, puts off for longer is not waited for. */
export const MAX_DELAY_MS = { click: 1000, load: 3000 };
const MAX_CONTROLS_OF_A_BANNER = 10;

export const PAGE = `self.${MARKER_PREFIX}Page`;

const WATCH_LISTENERS = `
const EVENTS = Symbol.for('${MARKER_PREFIX} events');
// The root of a framework listens for every event there is.
const hears = (element, ...types) => element?.[EVENTS]?.size < ${MAX_EVENTS_OF_A_CONTROL} && types.some((type) => element[EVENTS].has(type));
const hearsClicks = (element) => element.onclick || hears(element, 'click', 'mousedown', 'pointerdown');
const before = (owner, name, note) => {
  owner[name] = new Proxy(owner[name], { apply(own, target, values) {
    note(target, ...values);
    return Reflect.apply(own, target, values);
  } });
};
before(EventTarget.prototype, 'addEventListener', (target, type) => {
  if (target instanceof Element && typeof type === 'string') (target[EVENTS] ??= new Set()).add(type);
});
let longestTimer = 0, dueAt = 0;
before(self, 'setTimeout', (_, __, delay) => {
  if (delay <= ${MAX_DELAY_MS.click}) longestTimer = Math.max(longestTimer, delay);
  if (delay <= ${MAX_DELAY_MS.load}) dueAt = Math.max(dueAt, performance.now() + Number(delay));
});
const watched = new Set();
before(IntersectionObserver.prototype, 'observe', (_, element) => watched.add(element));`;

const HELPERS = `
const DECLARED = 'button, input[type=submit], input[type=button], summary, a, [onclick], [aria-haspopup]:not(input), '
  + ':is([hx-get], [data-hx-get]):not([hx-trigger]), [hx-trigger*=click], '
  + ['button', 'tab', 'link', 'treeitem', 'option', 'menuitem', 'menuitemradio', 'menuitemcheckbox'].map((role) => '[role=' + role + ']');
const NEVER = 'html, body, form, label, input, select, option, textarea, iframe, [contenteditable]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
const LAYER = DIALOG + ', [role=menu], [role=listbox]';
const NOTICE = '[role=status], [role=alert]';
const ROW = 'tr, li, article, [role=row], [role=listitem], [role=treeitem]';
const TYPED = ${JSON.stringify(Object.fromEntries(TYPED_VALUES))};
const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.getRootNode().host;
const around = (element, matches) => {
  for (let one = element; one; one = parentOf(one)) if (matches(one)) return one;
};
const within = (element, selector) => around(element, (one) => one.matches(selector));
const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
const tidy = (text, length = 200) => String(text ?? '').slice(0, 2000).replace(/\\s+/g, ' ').trim().slice(0, length);
const textOf = (element) => tidy(element.textContent) || tidy(element.localName === 'input' ? element.value : element.querySelector('slot') && element.getRootNode().host?.textContent);
const isEmptyField = (one) => one.matches('input, textarea') && TYPED[one.type] && !one.value && !one.readOnly && !one.disabled;
// As the entries of a file browser, which listens for all of them.
const opensOnTwo = (element) => element.ondblclick || element.matches(ROW) && [element, element.parentElement, element.parentElement?.parentElement].some((one) => hears(one, 'dblclick'));
const keepHere = (event) => event.preventDefault();`;

/** The page's elements, with those of open shadow roots and of frames of its own origin. */
const WALK = `
const walk = () => {
  const roots = [document], elements = [];
  for (const root of roots) for (const element of root.querySelectorAll('*')) {
    if (elements.push(element) > ${MAX_ELEMENTS}) return { roots, elements };
    const inner = element.shadowRoot ?? (/^i?frame$/.test(element.localName) && element.contentDocument);
    if (inner) roots.push(inner);
  }
  return { roots, elements };
};`;

const DESCRIBE = `
const isControl = (element) => {
  if (element.matches(DECLARED)) return true;
  const parent = parentOf(element);
  if (!parent || element.matches(NEVER)) return false;
  const listens = hearsClicks(element) || opensOnTwo(element);
  const invites = isShown(element) && styleOf(element).cursor === 'pointer' && styleOf(parent).cursor !== 'pointer';
  if (!(listens || invites) || within(parent, DECLARED + ', label') || within(element, NOTICE)) return false;
  const inner = (element.shadowRoot ?? element).querySelector(DECLARED + ', input, textarea');
  const holdsOthers = inner && (textOf(inner) === textOf(element) || !(invites || element.matches('tr, [role=row]') || opensOnTwo(element)));
  return !holdsOthers && (invites || textOf(element) || element.querySelector('svg, img, i') || element.matches('i, svg, img, span'))
    && element.querySelectorAll('*').length <= ${MAX_PARTS_OF_A_CONTROL};
};
const kindOf = (element) => {
  const href = element.matches('a[href]') ? element.getAttribute('href').trim() : '#';
  if (!/^(#(?![!/])|javascript:)/i.test(href) && !element.matches('[hx-get], [data-hx-get]')) return 'link';
  if (element.matches('[role=tab], [data-toggle=tab], [data-bs-toggle=tab]')) return 'tab';
  if (element.matches('[aria-checked], [aria-pressed], [role=option], [role=switch]')) return 'switch';
  if (element.matches('summary, [aria-haspopup]:not([aria-haspopup=false]), [aria-expanded]')) return 'opener';
  return element.matches(ROW) && !element.matches('[role^=menuitem], [role=button]') ? 'row' : 'button';
};
const isWorthAClick = (element, kind, mayFill, followsLinks) => {
  const { form } = element;
  if (form && (!mayFill || form.querySelector('[type=password]'))) return false;
  if (!form && element.matches(':disabled, [aria-disabled=true]')) return false;
  // It would choose another language for the user.
  if (element.matches('[lang], [hreflang]') || (!isShown(element) && within(element, DIALOG))) return false;
  if (kind === 'switch' && !isShown(element)) return false;
  if (kind === 'link') return (followsLinks || /^#[!/]/.test(element.getAttribute('href'))) && element.origin === location.origin && !element.matches('[download], [target=_blank]');
  const place = kind === 'button' && element.hash && element.ownerDocument.getElementById(element.hash.slice(1));
  return !(place && isShown(place) && !hearsClicks(element) && Object.keys(element.dataset).length === 0);
};
const pathOf = (element) => {
  let path = '';
  for (let one = element, depth = 0; one && one.localName !== 'body' && depth < 30; one = parentOf(one), depth++) {
    const id = one.getAttribute('id');
    path += ' ' + one.localName + (one !== element && /^[a-z-]+$/i.test(id ?? '') ? '#' + id : '');
  }
  return path + ' ' + (element.getAttribute('role') ?? '');
};
const contextOf = (element, text) => {
  for (let one = parentOf(element), depth = 0; one && depth < 3; one = parentOf(one), depth++) {
    if (one.childElementCount > 50) break;
    const other = tidy(one.textContent, 300).replace(text, '').trim();
    if (other) return other.slice(0, 60);
  }
  return '';
};
const titleOf = (element) => {
  const texts = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) if (/\\p{L}/u.test(texts.currentNode.data)) return tidy(texts.currentNode.data);
  return '';
};
const NODE = Symbol();
let nodes = Date.now() * 1000;
const describe = (element, kind, banner) => {
  const text = textOf(element), layer = within(element, LAYER), icon = element.querySelector('svg, i, img, span:empty');
  const attributes = (one, names) => names.map((name) => tidy(one?.getAttribute(name)));
  const data = Object.entries(element.dataset ?? {}).filter(([, value]) => /[/\\d]/.test(value));
  return {
    node: element[NODE] ??= ++nodes, kind, text, title: titleOf(element), path: pathOf(element), context: contextOf(element, text),
    href: kind === 'link' ? tidy(element.href, 4096) : '',
    marks: tidy([...attributes(element, ['href', 'onclick', 'hx-get', 'title', 'aria-label']), /^[a-z-]+\\d*$/i.exec(element.id), element.form?.getAttribute('action'), data, text ? '' : attributes(icon, ['class'])].join(), 1000),
    labels: [text, ...attributes(element, ['href', 'id', 'class', 'title', 'aria-label']), ...(kind === 'row' ? [] : attributes(icon, ['class', 'alt', 'aria-label', 'data-testid', 'data-icon']))],
    isShown: isShown(element),
    isInLayer: !!layer,
    isInBanner: !!banner && !!around(element, (one) => one === banner),
    isInForm: !!element.form,
    isConfirming: element.getAttributeNames().some((name) => name.includes('confirm'))
      || (!!layer?.matches(DIALOG) && (layer.matches('[role=alertdialog]') || (layer.textContent.length < 400 && /[?\\uff1f\\u061f]/.test(layer.textContent)))),
    isCloser: !!layer && (element.matches('[data-dismiss], [data-bs-dismiss], [formmethod=dialog]') || /^(close|cancel|[x\\u00d7\\u2715])\\b/i.test(text || element.getAttribute('aria-label'))),
  };
};
const bannerAmong = (controls) => {
  const isOver = (one) => one.matches(DIALOG) || /cookie|consent/i.test(one.getAttribute('id') + one.getAttribute('class')) && !one.matches('html, body, button, a')
    || styleOf(one).position === 'fixed' && one.offsetWidth > 0.9 * innerWidth && one.offsetHeight > 0.9 * innerHeight;
  const shown = controls.filter(isShown);
  for (const control of shown) {
    let banner;
    around(control, (one) => { if (isOver(one)) banner = one; });
    if (banner && shown.filter((other) => around(other, (one) => one === banner)).length <= ${MAX_CONTROLS_OF_A_BANNER}) return banner;
  }
};`;

// Most clicks only show or hide something, which gives the crawl nothing new to read.
const READ_DOCUMENTS = `
const read = new Map();
const changedDocuments = (roots) => roots.filter((root) => !root.host).slice(0, ${MAX_FRAMES}).flatMap((owner, index) => {
  const shadows = roots.filter((root) => root.host?.ownerDocument === owner).map((root) => root.innerHTML);
  const html = [owner.documentElement?.outerHTML ?? '', ...shadows].join('').slice(0, ${MAX_DOM_LENGTH});
  const content = html.replace(/ (?:class|style|hidden|open|tabindex|data-state|aria-[a-z]+)="[^"]*"/g, (all) => all.includes('url(') ? all : '');
  const isNew = content !== read.get(index);
  read.set(index, content);
  return isNew ? [{ url: /^http/.test(owner.URL) ? owner.URL : owner.baseURI, html }] : [];
});`;

// Through the prototype's setter and with events, or a framework would not notice. A form that edits values keeps
// its empty fields empty.
const FILL_IN = `
const typed = [];
const type = (field, value) => {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value').set.call(field, value);
  for (const name of ['input', 'keyup', 'change']) field.dispatchEvent(new Event(name, { bubbles: true, composed: true }));
};
const fillIn = (fields) => [...fields].filter(isEmptyField).slice(0, 200).filter((field) => {
  const edits = [...(field.form?.elements ?? [])].some((one) => one.checked || (TYPED[one.type] && one.value && one.value !== TYPED[one.type]));
  if (edits && !field.required) return false;
  type(field, TYPED[field.type]);
  typed.push(field);
  if (field.form) field.form.noValidate = true;
  return true;
}).length > 0;
const fieldsOf = (element) => {
  if (element.form) return element.form.elements;
  const dialog = within(element, DIALOG);
  if (dialog) return dialog.querySelectorAll('input, textarea');
  for (let one = parentOf(element), depth = 0; one && depth < 3 && one.querySelectorAll(DECLARED).length <= 3; one = parentOf(one), depth++)
    if (one.querySelector('input, textarea')) return one.querySelectorAll('input, textarea');
  return element.previousElementSibling ? [element.previousElementSibling] : [];
};`;

const ACTIONS = `
let listed = [];
${PAGE} = {
  look(mayFill, followsLinks, seeksBanner) {
    const { roots, elements } = walk();
    // Only a form's own scripts are to run: a form that the browser itself would send is the crawl's to judge.
    for (const root of roots) (root.defaultView ?? root).addEventListener('submit', keepHere);
    listed = elements.filter(isControl).filter((one) => isWorthAClick(one, kindOf(one), mayFill, followsLinks)).slice(0, ${MAX_CONTROLS});
    const banner = seeksBanner ? bannerAmong(listed) : undefined;
    const controls = listed.map((one) => describe(one, kindOf(one), banner));
    const field = mayFill && elements.findLast((one) => isEmptyField(one) && isShown(one));
    if (field) {
      listed.push(field);
      controls.push({ ...describe(field, 'fields'), context: '', labels: [], marks: tidy(field.name + field.placeholder) });
    }
    return { url: location.href, documents: changedDocuments(roots), controls, hasLayer: controls.some((one) => one.isInLayer && one.isShown) };
  },
  fillIn: (index) => !!listed[index] && fillIn(fieldsOf(listed[index])),
  fillInAll: () => fillIn(walk().elements.filter((one) => isEmptyField(one) && isShown(one))),
  clearTyped() {
    const left = typed.splice(0).filter((one) => one.isConnected && one.value && !one.form && !within(one, DIALOG));
    for (const field of left) type(field, '');
    return left.length > 0;
  },
  formOf: (index) => String(listed[index]?.form?.outerHTML ?? '').slice(0, ${MAX_DOM_LENGTH}),
  // Menus and tabs act on the press of the button, and some on where it is pressed.
  click(index) {
    const element = listed[index];
    if (!element) return 0;
    longestTimer = 0;
    const { x, y, width, height } = element.getBoundingClientRect();
    const where = { bubbles: true, cancelable: true, composed: true, view: element.ownerDocument.defaultView, detail: 1, clientX: x + width / 2, clientY: y + height / 2, pointerType: 'mouse', isPrimary: true };
    for (const name of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', ...(opensOnTwo(element) ? ['dblclick'] : [])])
      element.dispatchEvent(new PointerEvent(name, { ...where, buttons: name.endsWith('down') ? 1 : 0 }));
    return longestTimer;
  },
  // To the next element that the page watches for, and then to the end of each box.
  scroll() {
    const next = [...watched].slice(0, 200).filter((one) => one.isConnected && !one.matches('img, a') && one.getBoundingClientRect().top > innerHeight)
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)[0];
    if (next) return watched.delete(next), next.scrollIntoView({ behavior: 'instant' }), true;
    return walk().elements.filter((box) => {
      const from = box.scrollTop;
      if (box.scrollHeight - box.clientHeight - from < 50 || box.clientHeight < 50) return false;
      box.scrollTo({ top: box.scrollHeight, behavior: 'instant' });
      return box.scrollTop > from;
    }).length > 0;
  },
  timeLeft: () => Math.max(0, dueAt - performance.now()),
  storage() {
    try { return JSON.stringify([{ ...localStorage }, { ...sessionStorage }]) } catch { return '[]' }
  },
  restoreStorage(json) {
    for (const [index, items] of JSON.parse(json).entries()) {
      const area = [localStorage, sessionStorage][index];
      area.clear();
      for (const [name, value] of Object.entries(items)) area.setItem(name, value);
    }
  },
  goBackTo(url) {
    const entry = navigation.entries().findLast((one) => one.url === url && one.sameDocument && one.index < navigation.currentEntry.index);
    if (entry) history.go(entry.index - navigation.currentEntry.index);
    return !!entry;
  },
};`;

export const PAGE_SCRIPT = `{${[WATCH_LISTENERS, HELPERS, WALK, DESCRIBE, READ_DOCUMENTS, FILL_IN, ACTIONS].join('')}}`;
