import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { Replay } from '../../engine/retest-rules.js';
import type { Task, Unit } from '../../engine/step.js';
import { namedRouteOf, pairsInUrl } from '../../places/route.js';
import { renderQuotas } from '../../web/browser/rendered-pages.js';
import { inTab, type TabClient, whyNoBrowser } from '../../web/browser/tab.js';
import { classify } from '../../web/classifier/classify.js';
import { decodeBody } from '../../web/extract/index.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { MARKER_PREFIX, newMarker } from '../../web/pages/marker.js';
import { shapeOf } from '../../web/pages/shape.js';
import { domXss } from './checks/registry.js';
import { reflectionsOf } from './reflections.js';

const MAX_SOURCES = 8;
const NAMED_PARAMETER = /\.get\(\s*["']([\w-]{1,40})["']\s*\)/g;

/** A part of the URL that the page's scripts can read. */
interface Source {
  name: string;
  holding(value: string): string;
}

type Payload = (marker: string) => string;

/**
 * Inert: an element with an event that does not exist, and code that only leaves a note. A page load is costly,
 * so this one value works as code, in either kind of string, in an attribute and in text.
 */
const FOR_MOST_SINKS: Payload = (marker) => {
  const note = `(self.${marker}=1)`;
  return `${note}/*'-${note}-'"-${note}-"><${marker} on${marker}=1>*/`;
};
const FOR_LINKS: Payload = (marker) => `javascript:void(self.${marker}=1)`;

export const domXssTask: Task<{ url: string; pageType?: string }> = {
  id: 'xss_scan.dom',
  step: 'xss_scan',
  input: z.object({ url: z.string(), pageType: z.string().optional() }),
  checks: [domXss.id],
  hasRoutes: true,
  retest: { needsPage: true, whyInconclusive: failedScriptIn },
  concurrency: { total: 2, perHost: 2 },
  describe: ({ url, pageType }) => ({
    host: hostOf(url),
    place: url,
    identity: pageType ?? shapeOf(new URL(url)) + new URL(url).hash.replace(/=[^&]*|\d+/g, ''),
  }),
  quotas: renderQuotas,

  async run({ url }, unit) {
    const reason = whyNoBrowser(unit.plan);
    if (reason) return unit.cover({ status: 'skipped', reason: `DOM XSS was not tested: ${reason}` });

    const navigations: string[] = [];
    const examine = async (client: TabClient): Promise<void> => {
      const code: Promise<string>[] = [];
      const keep = (response: { text(): Promise<string> }) => code.push(response.text().catch(() => ''));
      client.tab.on('response', keep);
      await client.open(url);
      client.tab.off('response', keep);
      const scripts = (await Promise.all(code)).join('\n');
      // A page that never reads its own address cannot be misled by it.
      if (!/location|document\.(?:URL|documentURI|baseURI)/.test(scripts)) return;

      for (const source of sourcesOf(new URL(url), scripts)) {
        navigations.length = 0;
        if (await test(source, FOR_MOST_SINKS, url, client, unit)) continue;
        const isDestination =
          navigations.some((path) => path.includes(MARKER_PREFIX)) ||
          (await client.tab.evaluate(`!!document.querySelector('a[href^="(self.${MARKER_PREFIX}"]')`));
        if (isDestination) await test(source, FOR_LINKS, url, client, unit);
      }
    };
    await inTab(
      unit,
      examine,
      (request, kind) => kind === 'document' && navigations.push(request.url.pathname),
    );
  },
};

function sourcesOf(url: URL, scripts: string): Source[] {
  const page = url.href.replace(/#.*/s, '');
  const [route = '', routeQuery] = url.hash.split('?');
  const asked = [...scripts.matchAll(NAMED_PARAMETER)].map(([, name = '']) => name);
  const replacing = (query: string, name: string, value: string): string => {
    const parameters = new URLSearchParams(query);
    parameters.set(name, value);
    return parameters.toString().replaceAll('+', '%20');
  };

  const inRoute = [...new URLSearchParams(routeQuery).keys()].map((name) => ({
    name: `#${name}`,
    holding: (value: string) => `${page}${route}?${replacing(routeQuery ?? '', name, value)}`,
  }));
  const inQuery = [...new Set([...url.searchParams.keys(), ...asked])].map((name) => ({
    name,
    holding: (value: string) =>
      `${url.origin}${url.pathname}?${replacing(url.search, name, value)}${url.hash}`,
  }));
  const fragment = { name: '#', holding: (value: string) => new URL(`#${value}`, page).href };
  return (url.hash ? inRoute : [fragment, ...inQuery]).slice(0, MAX_SOURCES);
}

/** Reports the source, and says so, if the payload takes effect twice. */
async function test(
  source: Source,
  payload: Payload,
  url: string,
  { tab, open }: TabClient,
  unit: Unit,
): Promise<boolean> {
  const attempt = async (marker = newMarker()) => {
    const address = source.holding(payload(marker));
    const response = await open(address, url);
    const made = `[on${marker}], a[href^="javascript:void(self.${marker}"]`;
    const seen = await tab.evaluate(
      `document.querySelector('${made}')?.cloneNode().outerHTML ?? (self.${marker} && 'The code ran')`,
    );
    // What the server itself wrote is reflected XSS, and is found as that.
    return typeof seen === 'string' && !isWrittenBy(decodeBody(response), marker)
      ? { address, response, excerpt: `In the browser: ${seen}` }
      : undefined;
  };
  const probe = await attempt();
  const repeat = probe && (await attempt());
  if (!probe || !repeat) return false;
  const evidence = evidenceOf(
    `Opened in a browser, ${probe.address} becomes markup or code`,
    [probe, { response: await open(url) }, repeat],
    unit.redactor,
  );
  // curl runs no script.
  unit.report(domXss, {
    location: url,
    parameter: source.name,
    route: namedRouteOf(pairsInUrl(url), source.name),
    evidence: { ...evidence, command: null },
  });
  return true;
}

/** Whether the server's own markup holds the probe as an element, a link or code. An escaped echo in text does not count. */
function isWrittenBy(html: string, marker: string): boolean {
  return reflectionsOf(html, marker).some(({ context }) =>
    ['handler of our own', 'event handler', 'script', 'srcdoc'].includes(context),
  );
}

function failedScriptIn({ responses, unanswered }: Replay<unknown>): string | undefined {
  const failed = responses.filter((response) =>
    ['outage', 'filter', 'sign-in-wall'].includes(classify(response).is),
  );
  const script = [...unanswered, ...failed.map(({ url }) => url)].find(({ pathname }) =>
    /\.[cm]?js$/.test(pathname),
  );
  return script && `The page's script ${script.pathname} did not load`;
}
