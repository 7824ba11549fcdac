import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { CheckInfo } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { inTab, type TabClient, whyNoBrowser } from '../../web/browser/tab.js';
import type { Proof } from '../../web/probing/probe.js';
import type { Effect } from './breakouts.js';
import { contentInjection, domXss } from './checks/registry.js';
import { CHANGE_FRAGMENT, messaging, typing } from './dom-events.js';
import { MESSAGE, type Setup, TYPED_TEXT } from './dom-sources.js';
import { READ_WATCH, type Trace, watchedSchema } from './dom-trace.js';
import { WATCH, WATCHER } from './dom-watcher.js';
import { type Echo, findEscape, type Look } from './escape.js';

/** Each costs a page load. */
const MAX_BREAKOUTS = 6;

export const DOM_CHECKS = [
  { ...domXss, effect: 'script' },
  { ...contentInjection, effect: 'content' },
] as const satisfies readonly (CheckInfo & { effect: Effect })[];

/** A tab whose sinks are watched. */
export class WatchedTab {
  constructor(
    readonly client: TabClient,
    /** The URLs that the page has tried to go to. */
    private readonly navigations: URL[],
  ) {}

  /**
   * Loads a page with values in its sources, and sees where the markers go.
   * @param response Stands for the server's, which then sees no probe.
   */
  async trace(
    original: string,
    { address, values }: Setup,
    markers: readonly string[],
    response?: HttpResponse,
  ): Promise<Trace> {
    const { tab, open } = this.client;
    this.navigations.length = 0;
    // These scripts add up, and the last one counts.
    await tab.runBeforeEachPage(`${WATCH}.plant(${JSON.stringify(values)}, ${JSON.stringify(markers)})`);
    const loaded = await open(address.href, { original, response });
    const read = async () => watchedSchema.parse(await tab.evaluate(READ_WATCH));
    let watched = await read();

    const [typed, message] = [values[TYPED_TEXT], values[MESSAGE]];
    const actions = [
      markers.some((marker) => address.hash.includes(marker)) && CHANGE_FRAGMENT,
      typed && watched.hasFields && typing(typed),
      message && watched.listeners.length > 0 && messaging(message, watched.listeners, address),
    ].filter((action) => typeof action === 'string');
    for (const action of actions) await tab.evaluate(action);
    if (actions.length > 0) {
      await tab.settle();
      const later = await read();
      if (later.sightings.length >= watched.sightings.length) watched = later;
    }

    // The browser has resolved the URL, so a marker that begins a segment may have begun it all.
    const links = this.navigations.flatMap(({ pathname }) =>
      markers.filter((marker) => pathname.includes(`/${marker}`)),
    );
    const sightings = [
      ...watched.sightings,
      ...links.map((value) => ({ sink: 'link' as const, value, by: '' })),
    ];
    return { ...watched, ...loaded, sightings, values, address: address.href };
  }
}

/** Runs work in a watched tab, or covers why there is none. */
export async function inWatchedTab(unit: Unit, work: (tab: WatchedTab) => Promise<void>): Promise<void> {
  const reason = whyNoBrowser(unit.plan);
  if (reason) return unit.cover({ status: 'skipped', reason: `DOM XSS was not tested: ${reason}` });
  const navigations: URL[] = [];
  await inTab(
    unit,
    async (client) => {
      await client.tab.runBeforeEachPage(WATCHER);
      await work(new WatchedTab(client, navigations));
    },
    (request, kind) => kind === 'document' && navigations.push(request.url),
  );
}

export function findEscapeInBrowser(
  look: Look,
  control: Echo,
  effect: Effect,
  source: string,
): Promise<Proof | undefined> {
  return findEscape(look, control, effect, `when the page's script takes it from ${source}`, {
    maxBreakouts: MAX_BREAKOUTS,
  });
}

/** Gives the first of the checks whose effect can be shown. */
export async function findFlawInBrowser<Check extends { effect: Effect }>(
  checks: readonly Check[],
  look: Look,
  control: Echo,
  source: string,
): Promise<{ check: Check; proof: Proof } | undefined> {
  for (const check of checks) {
    const proof = await findEscapeInBrowser(look, control, check.effect, source);
    if (proof) return { check, proof };
  }
  return undefined;
}
