// What a rendered page shows and lets a visitor do. The scripts here run in the page, so their results are validated.

import * as z from 'zod';
import type { Tab } from '../../../platform/net/browser/tab.js';
import { groupBy } from '../../../shared/support/group.js';
import { MARKER_PREFIX } from '../../web/pages/marker.js';
import type { Clickable } from '../../web/requests/link-signs.js';
import { TYPED_VALUES } from '../../web/requests/submission.js';

const MAX_DOM_LENGTH = 2_000_000;
const MAX_CONTROLS = 400;
const OWN = `self.${MARKER_PREFIX}`;

// Only a form's own scripts are to run: a form that the browser itself would send is the crawl's to judge.
const ALLOW_FORMS = `${OWN}Fills = true; addEventListener('submit', (event) => event.preventDefault())`;
// Through the prototype's setter and with events, or a framework would not notice. A form that edits values
// keeps its empty fields empty.
const FILL_IN = `for (const field of [...document.querySelectorAll('input, textarea')].slice(0, 200)) try {
  const typed = ${JSON.stringify(Object.fromEntries(TYPED_VALUES))};
  const value = typed[field.type];
  if (!value || field.value || field.readOnly || field.disabled) continue;
  const edits = [...(field.form?.elements ?? [])].some((one) => one.checked || (typed[one.type] && one.value && one.value !== typed[one.type]));
  if (edits && !field.required) continue;
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value').set.call(field, value);
  for (const name of ['input', 'change']) field.dispatchEvent(new Event(name, { bubbles: true }));
  if (field.form) field.form.noValidate = true;
} catch {}`;
const LIST_CONTROLS = `(${OWN}Controls = [...document.querySelectorAll('button, input[type=submit], input[type=button], summary, [onclick], [role=button], [role=tab], [role=menuitem], a')]
  .filter((element) => !element.form || (${OWN}Fills && !element.form.querySelector?.('[type=password]')))
  .filter((element) => !element.matches('a[href]') || /^(#|javascript:)/.test(element.getAttribute('href')))
  .slice(0, ${MAX_CONTROLS}))
  .map((element) => {
    const labels = [element.textContent || element.value, ...['href', 'id', 'class', 'title', 'aria-label'].map((name) => element.getAttribute(name))];
    let path = [element.getAttribute('onclick'), element.form?.getAttribute?.('action'), ...Object.values(element.dataset ?? {})].join();
    for (let one = element, depth = 0; one && one !== document.body && depth < 30; one = one.parentElement, depth++)
      path += ' ' + one.localName + '#' + String(one.id).replace(/[0-9]+/g, '');
    return { labels: labels.map((label) => String(label ?? '').trim().slice(0, 200)), path: path.slice(0, 2000) };
  })`;
// Most clicks only show or hide something, which gives the crawl nothing new to read.
const READ_CHANGED_DOM = `{
  const dom = (document.documentElement?.outerHTML ?? '').slice(0, ${MAX_DOM_LENGTH});
  const content = dom.replace(/ (?:class|style|hidden|open|tabindex|aria-[a-z]+)="[^"]*"/g, (all) => all.includes('url(') ? all : '');
  const isNew = content !== ${OWN}Content;
  ${OWN}Content = content;
  isNew ? dom : null
}`;

const controlsSchema = z.array(z.object({ labels: z.array(z.string()), path: z.string() }));

export interface Control extends Clickable {
  labels: string[];
  /** Its labels, its data and the elements around it: the same on another page, where generated ids may differ in number. */
  identity: string;
  /** The markup of its form, if it has one. */
  readForm(): Promise<string>;
  click(): Promise<unknown>;
}

export function allowForms(tab: Tab): Promise<unknown> {
  return tab.evaluate(ALLOW_FORMS);
}

export function fillIn(tab: Tab): Promise<unknown> {
  return tab.evaluate(FILL_IN);
}

/** The page's markup, unless it is as it was when last read. */
export async function readChangedDom(tab: Tab): Promise<string | null> {
  return z
    .string()
    .nullable()
    .parse(await tab.evaluate(READ_CHANGED_DOM));
}

/** They can be used until they are listed again. */
export async function listControls(tab: Tab): Promise<Control[]> {
  const controls = controlsSchema.parse(await tab.evaluate(LIST_CONTROLS));
  const byText = groupBy(controls, ({ labels }) => labels[0]);
  return controls.map(({ labels, path }, index) => {
    const [text = '', href, , ...others] = labels;
    const element = `${OWN}Controls?.[${index}]`;
    return {
      text,
      labels,
      identity: [text, href, ...others, path].join(),
      isButton: true,
      isRowControl: (byText.get(text)?.length ?? 0) > 1,
      readForm: async () =>
        z
          .string()
          .parse(await tab.evaluate(`String(${element}?.form?.outerHTML ?? '').slice(0, ${MAX_DOM_LENGTH})`)),
      // An SVG element has no `click`.
      click: () =>
        tab.evaluate(`${element} instanceof HTMLElement ? HTMLElement.prototype.click.call(${element})
          : ${element}?.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }))`),
    };
  });
}
