import * as z from 'zod';
import type { ElementRef, SignInTab } from '../../../../platform/net/browser/sign-in-tab.js';
import { MARKER_PREFIX } from '../../../../shared/catalogue/marker.js';

const MAX_CONTROLS = 400;
const KEPT = `self.${MARKER_PREFIX}Controls`;

const text = z.string().max(400);

const controlSchema = z.object({
  /** An input's type, or else `button` or `link`. A button that sends its form is `submit`. */
  type: text,
  autocomplete: text,
  name: text,
  /** What a user reads on it or beside it. */
  label: text,
  /** Its id, classes and the like, and those of its icon. */
  hints: text,
  href: text,
  inputMode: text,
  maxLength: z.number(),
  isEmpty: z.boolean(),
  isRequired: z.boolean(),
  /** Which form of its frame it is in. -1 for none. */
  form: z.number(),
  isSearch: z.boolean(),
  /** Its number in its document, which stays the same. */
  id: z.int(),
});

const frameSchema = z.object({
  controls: z.array(controlSchema).max(MAX_CONTROLS),
  heading: text,
  alert: text,
  isLoading: z.boolean(),
});

export type Control = z.infer<typeof controlSchema> & ElementRef;

/** What a user sees on a page of a sign-in. */
export interface View extends Omit<z.infer<typeof frameSchema>, 'controls'> {
  url: URL;
  /** In the order of the page. */
  controls: Control[];
}

const ALL_ELEMENTS = `(function all(root) {
  return [...root.querySelectorAll('*')].flatMap((it) => (it.shadowRoot ? [it, ...all(it.shadowRoot)] : it));
})(document)`;

const READ_FRAME = `(() => {
  const all = ${ALL_ELEMENTS};
  const words = (...parts) => parts.filter(Boolean).join(' ').replace(/\\s+/g, ' ').trim().slice(0, 200);
  const isShown = (it) => {
    const box = it.getBoundingClientRect();
    // A field that is put out of sight is a trap for robots, or is there for password managers.
    return box.width > 2 && box.height > 2 && box.right + scrollX > 0 && box.bottom + scrollY > 0 &&
      it.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && !it.closest('[inert], [aria-hidden=true]');
  };
  const hintsOf = (it) => it && words(...['id', 'class', 'data-testid', 'data-test', 'icon'].map((name) => it.getAttribute(name)));
  const controls = all
    .filter((it) => it.matches('input, textarea, button, a, summary, [role=button], [role=menuitem], [role=tab], [onclick]') && isShown(it))
    .slice(0, ${MAX_CONTROLS});
  const kept = ${KEPT} ??= [];
  const textOf = (selector) => words(...all.filter((it) => it.matches(selector) && isShown(it)).slice(0, 3).map((it) => it.innerText));
  return {
    controls: controls.map((it) => {
      const isField = it.matches('input:not([type=submit], [type=button], [type=image]), textarea');
      const sends = it.form && ['submit', 'image'].includes(it.type);
      const shown = isField ? words(it.labels?.[0]?.innerText, it.placeholder) : words(it.innerText || it.value || it.getRootNode().host?.innerText);
      return {
        id: kept.includes(it) ? kept.indexOf(it) : kept.push(it) - 1,
        type: isField ? it.type : sends ? 'submit' : it.matches('a[href]') ? 'link' : 'button',
        autocomplete: words(it.getAttribute('autocomplete')).toLowerCase(),
        name: words(it.getAttribute('name')),
        label: shown || words(it.getAttribute('aria-label'), it.getAttribute('title'), it.querySelector('img')?.alt),
        hints: words(hintsOf(it), hintsOf(it.querySelector('svg, i'))),
        href: words(it.matches('a[href]') ? String(it.href) : sends && it.form.getAttribute('action')),
        inputMode: words(it.inputMode),
        maxLength: it.maxLength ?? -1,
        isEmpty: !it.value,
        isRequired: it.required === true,
        form: it.form ? all.indexOf(it.form) : -1,
        isSearch: it.matches('[type=search], [role=combobox], [role=searchbox], [role=search] *, search *'),
      };
    }),
    heading: words(document.title, textOf('h1, h2, legend')),
    alert: textOf('[role=alert], [aria-live=assertive], [class*=error i]:not(form, :has(input)), [id*=error i]:not(:has(input))'),
    isLoading: document.readyState === 'loading',
  };
})()`;

export async function readView(tab: SignInTab): Promise<View> {
  const frames = (await tab.evaluate(READ_FRAME)).map(({ frame, value }) => {
    const { data } = frameSchema.safeParse(value);
    const controls = (data?.controls ?? []).map((control) => ({
      ...control,
      frame,
      expression: `${KEPT}[${control.id}]`,
    }));
    return { heading: '', alert: '', isLoading: true, ...data, controls };
  });
  const [{ heading, isLoading } = { heading: '', isLoading: true }] = frames;
  const alert = frames.find((frame) => frame.alert !== '')?.alert ?? '';
  return { url: tab.url, heading, isLoading, alert, controls: frames.flatMap(({ controls }) => controls) };
}

/** Two views with the same outline offer the same. */
export function outlineOf({ url, controls }: View): string {
  return JSON.stringify([url.href, controls.map(({ type, name, label }) => [type, name, label])]);
}

/** Takes a secret off the page, before a screenshot. */
export async function conceal(tab: SignInTab, secret: string): Promise<void> {
  await tab.evaluate(`for (const it of ${ALL_ELEMENTS}) {
    const secret = ${JSON.stringify(secret)};
    if (it.matches('input, textarea') && (it.type === 'password' || it.value.includes(secret))) it.value = it.value && '••••••••';
    for (const node of it.childNodes) if (node.nodeType === 3 && node.data.includes(secret)) node.data = node.data.replaceAll(secret, '••••••••');
  }`);
}
