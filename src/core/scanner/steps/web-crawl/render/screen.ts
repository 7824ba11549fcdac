// What a rendered page shows and lets a user do. The results come from the page, so they are validated.

import * as z from 'zod';
import type { Tab } from '../../../../platform/net/browser/tab.js';
import { groupBy } from '../../../../shared/support/group.js';
import { MAX_DELAY_MS, PAGE } from './page-script.js';
import { viewOf } from './views.js';

const controlSchema = z.object({
  /** An `opener` says that it opens a menu or a panel. `fields` stands for typing into every empty field. */
  kind: z.enum(['tab', 'opener', 'row', 'button', 'switch', 'link', 'fields']),
  /** Stays while its element does. */
  node: z.number(),
  text: z.string(),
  /** Its first words, which in a row are the record's name. */
  title: z.string(),
  /** The elements around it, which the controls of one list or one bar share. */
  path: z.string(),
  /** The text beside it. */
  context: z.string(),
  /** The attributes that tell it from its neighbours, and that a click does not change. */
  marks: z.string(),
  labels: z.array(z.string()),
  href: z.string(),
  isShown: z.boolean(),
  /** In a dialog or a menu. */
  isInLayer: z.boolean(),
  /** In something small that lies over the page as it loads, such as a request for consent. */
  isInBanner: z.boolean(),
  isInForm: z.boolean(),
  /** It asks for confirmation, or answers a dialog's question. */
  isConfirming: z.boolean(),
  isCloser: z.boolean(),
});

const screenSchema = z.object({
  url: z.url(),
  /** The page and its frames, but for those that are as they were when last read. */
  documents: z.array(z.object({ url: z.string(), html: z.string() })),
  controls: z.array(controlSchema),
  hasLayer: z.boolean(),
});

export interface Control extends z.infer<typeof controlSchema> {
  /** The same for this control on another row, or on another page. */
  name: string;
  /** Tells it from those. */
  key: string;
  /** Another control on the screen has its text. */
  isRepeated: boolean;
  /** Valid until the page is looked at again. */
  index: number;
}

export interface Screen extends Omit<z.infer<typeof screenSchema>, 'controls'> {
  controls: Control[];
}

interface Looking {
  mayFill: boolean;
  followsLinks: boolean;
  seeksBanner: boolean;
}

export async function look(tab: Tab, { mayFill, followsLinks, seeksBanner }: Looking): Promise<Screen> {
  const screen = screenSchema.parse(
    await tab.evaluate(`${PAGE}.look(${mayFill}, ${followsLinks}, ${seeksBanner})`),
  );
  const view = viewOf(screen.url);
  const byText = groupBy(screen.controls, ({ text }) => text);
  const controls = screen.controls.map((control, index) => {
    const { kind, text, marks, path, context } = control;
    const name = [text, marks, path].join('\n');
    return {
      ...control,
      name,
      key: kind === 'link' ? name : [name, context, kind === 'tab' ? '' : view].join('\n'),
      isRepeated: byText.get(text)?.length !== 1,
      index,
    };
  });
  return { ...screen, controls };
}

/** The markup of a control's form. */
export async function formOf(tab: Tab, { index }: Control): Promise<string> {
  return z.string().parse(await tab.evaluate(`${PAGE}.formOf(${index})`));
}

export async function operate(tab: Tab, { kind, index }: Control, mayFill: boolean): Promise<void> {
  if (mayFill && kind === 'button') await tab.evaluate(`${PAGE}.fillIn(${index})`);
  const delayMs = await tab.evaluate(kind === 'fields' ? `${PAGE}.fillInAll()` : `${PAGE}.click(${index})`);
  // What a button puts off must not be taken for the doing of the next control. An opener's timers only animate.
  if (kind !== 'opener' && typeof delayMs === 'number')
    tab.noteTraffic(Math.min(delayMs, MAX_DELAY_MS.click));
}

/** Keeps the tab from counting as quiet until the page's timers have run. */
export async function expectTimers(tab: Tab): Promise<void> {
  tab.noteTraffic(Math.min(z.number().parse(await tab.evaluate(`${PAGE}.timeLeft()`)), MAX_DELAY_MS.load));
}

/** Says whether a field outside any form or dialog still held what was typed. */
export async function clearTyped(tab: Tab): Promise<boolean> {
  return (await tab.evaluate(`${PAGE}.clearTyped()`)) === true;
}

/** Says whether anything moved. */
export async function scrollOn(tab: Tab): Promise<boolean> {
  return (await tab.evaluate(`${PAGE}.scroll()`)) === true;
}

/** Says whether the page's own history holds the address. */
export async function goBackTo(tab: Tab, url: string): Promise<boolean> {
  return (await tab.evaluate(`${PAGE}.goBackTo(${JSON.stringify(url)})`)) === true;
}

/** Gives the way to put the page's local and session storage back as they are now. */
export async function saveStorage(tab: Tab): Promise<() => Promise<unknown>> {
  const json = z.string().parse(await tab.evaluate(`${PAGE}.storage()`));
  return () => tab.evaluate(`${PAGE}.restoreStorage(${JSON.stringify(json)})`);
}
