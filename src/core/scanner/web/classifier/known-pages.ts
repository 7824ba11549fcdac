import type { HttpResponse } from '../../../platform/net/http-message.js';
import { type KnownPage, knownPageSchema } from '../../engine/control.js';
import type { Notebook } from '../../engine/notebook.js';
import { type Profile, profileOf } from './profile.js';
import { sketchOf } from './sketch.js';

const PAGES_OF_AN_ORIGIN = 3;
const MAX_LAYOUTS = 200;

const layoutsByScan = new WeakMap<Notebook, Map<string, { path: string; profile: Profile }[]>>();

/** Keeps the first few pages that an origin served, as the ones to know it by. */
export function notePage(response: HttpResponse, notes: Notebook): void {
  const { origin, pathname: path, search } = response.url;
  const topic = topicOf(origin);
  if (search !== '' || notes.on(topic).size >= PAGES_OF_AN_ORIGIN) return;
  const profile = profileOf(response);
  const sketch = sketchOf(profile, layoutBeside(response.url, notes));
  notes.write({ topic, key: path, value: JSON.stringify({ path, sketch }) }, PAGES_OF_AN_ORIGIN);

  const layouts = layoutsByScan.get(notes) ?? new Map();
  layoutsByScan.set(
    notes,
    layouts.set(origin, [...(layouts.get(origin) ?? []), { path, profile }].slice(0, 2)),
  );
  if (layouts.size > MAX_LAYOUTS) layouts.delete(layouts.keys().next().value);
}

/** Other pages than the one at the URL. */
export function knownPagesBeside({ origin, pathname }: URL, notes: Notebook): KnownPage[] {
  const others = [...notes.on(topicOf(origin))].filter(([path]) => path !== pathname);
  return others.slice(0, PAGES_OF_AN_ORIGIN - 1).map(([, json]) => knownPageSchema.parse(JSON.parse(json)));
}

/** Another page of the origin, which shows what of this one is only the site's layout. */
export function layoutBeside({ origin, pathname }: URL, notes: Notebook): Profile | undefined {
  return layoutsByScan
    .get(notes)
    ?.get(origin)
    ?.find(({ path }) => path !== pathname)?.profile;
}

function topicOf(origin: string): string {
  return `known pages of ${origin}`;
}
