import { mediaTypeOf } from '../../../platform/net/http-message.js';
import type { StepContext } from '../../engine/step.js';
import { newMarker } from '../../web/pages/marker.js';
import type { Page } from '../../web/pages/page.js';
import { type ProbeResponse, type Proof, showing } from '../../web/probing/probe.js';
import { type InsertionPoint, insertionPointsOf } from '../../web/requests/insertion-points.js';
import { templateOf } from '../../web/requests/request-template.js';
import { call } from './breakouts.js';
import { mayGuessType, type Show } from './escape.js';
import { runsMarker } from './script-context.js';

const CALLBACK = 'callback';
/** A framework adds JSONP to all of its JSON, so a few responses show it. */
const MAX_GUESSES = 4;

/** The usual parameter of JSONP, which links to a JSON response seldom name. */
export function guessedCallbackOf(page: Page, { notes }: StepContext): InsertionPoint | undefined {
  const url = new URL(page.url);
  const topic = `callbacks guessed at ${url.origin}`;
  const isDue = page.kind === 'json' && page.isSuccess && !url.pathname.endsWith('.json');
  if (!isDue || url.searchParams.has(CALLBACK)) return undefined;
  notes.write({ topic, key: url.pathname, value: url.search }, MAX_GUESSES);
  if (notes.on(topic).get(url.pathname) !== url.search) return undefined;
  url.search += `${url.search ? '&' : ''}${CALLBACK}=test`;
  return insertionPointsOf(templateOf('GET', url.href)).find(({ name }) => name === CALLBACK);
}

/** Shows that a response which calls the input takes code for it, and not only a name. */
export async function findOpenCallback(
  show: Show,
  control: ProbeResponse,
  plain: string,
): Promise<Proof | undefined> {
  if (!isScriptWith(control, plain)) return undefined;
  const attempt = async (marker = newMarker()) => {
    const probed = await show(`${call(marker)};x`);
    return probed.text.includes(call(marker)) && isScriptWith(probed, marker) && showing(probed, marker);
  };
  const probe = await attempt();
  const repeat = probe && (await attempt());
  if (!probe || !repeat) return undefined;
  return {
    summary:
      "The JSONP callback may be any code. It runs in each page that loads this URL as a script, under a Content-Security-Policy that trusts the site's own scripts too",
    exhibits: [probe, showing(control, plain), repeat],
    // Opened by itself, the response runs nothing.
    severity: 'medium',
  };
}

function isScriptWith({ response, text }: ProbeResponse, marker: string): boolean {
  const mayLoad = /script/.test(mediaTypeOf(response) ?? '') || mayGuessType(response);
  return response.status === 200 && mayLoad && runsMarker(text, marker);
}
