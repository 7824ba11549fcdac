import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { digestOf } from '../../../shared/support/digest.js';
import type { Replay } from '../../engine/retest-rules.js';
import type { Task, Unit } from '../../engine/step.js';
import { namedRouteOf, pairsInUrl } from '../../places/route.js';
import { noteAddressUse, notedAddressUse } from '../../web/browser/address-use.js';
import { renderQuotas } from '../../web/browser/rendered-pages.js';
import { inTab, type TabClient, whyNoBrowser } from '../../web/browser/tab.js';
import { classify } from '../../web/classifier/classify.js';
import { decodeBody } from '../../web/extract/index.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { newMarker } from '../../web/pages/marker.js';
import { shapeOf } from '../../web/pages/shape.js';
import { domXss } from './checks/registry.js';
import { addressWith, READERS, type Source, sourcesOf, WATCH_READERS } from './dom-sources.js';
import { reflectionsOf } from './reflections.js';

/** Of the sources that a page reads with no sign of a flaw, so many get a load of their own. */
const MAX_TRIED_ALONE = 6;
const KNOWN_READERS = 'readers of sources';
const MAX_KNOWN_READERS = 10_000;

const traceSchema = z.object({ made: z.string().nullable(), isLink: z.boolean(), reader: z.string() });

/** What became of one marker in a page. */
interface Trace {
  /** The element that it became, or that its code ran. */
  made: string | null;
  /** The page links or goes to it. */
  isLink: boolean;
  /** Where the page's scripts read it. One that is only shown, undecoded, has the page's path. */
  reader: string;
}

/** A page in a tab. */
interface Subject extends TabClient {
  url: string;
  ordinary: HttpResponse;
  /** The paths that it has tried to go to. */
  navigations: string[];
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
  priority: 'late',
  usesBrowser: true,
  // With fewer tabs than rendering it follows behind, and so is spared each page's first load.
  concurrency: { total: 2, perHost: 1 },
  describe: ({ url, pageType }) => ({
    host: hostOf(url),
    place: url,
    identity: pageType ?? shapeOf(new URL(url)) + new URL(url).hash.replace(/=[^&]*|\d+/g, ''),
  }),
  quotas: renderQuotas,

  async run({ url }, unit) {
    const reason = whyNoBrowser(unit.plan);
    if (reason) return unit.cover({ status: 'skipped', reason: `DOM XSS was not tested: ${reason}` });

    // A route has no source but its own query.
    if (/#[^?]+$/.test(url)) return;
    const noted = unit.onlyChecks ? undefined : notedAddressUse(url, unit.notes);
    // A page that never reads its own address cannot be misled by it.
    if (noted?.isRead === false) return;

    const navigations: string[] = [];
    const examine = async (client: TabClient): Promise<void> => {
      // What a page sends as it loads goes out only on a load without a probe, and is replayed after that.
      const { response, code } = noted
        ? { response: await unit.http.get(new URL(url)), code: [] }
        : await client.open(url);
      const { isRead, names } = noted ?? noteAddressUse(url, code, unit.notes);
      if (!isRead) return;
      await client.tab.runBeforeEachPage(WATCH_READERS);
      await testAll(
        sourcesOf(new URL(url), names),
        { ...client, url, ordinary: response, navigations },
        unit,
      );
    };
    await inTab(
      unit,
      examine,
      (request, kind) => kind === 'document' && navigations.push(request.url.pathname),
    );
  },
};

/**
 * One load tries all sources, each with a marker of its own. A source that the page reads may hide the flaw of
 * another, so it is then tried alone, and the rest again without it.
 */
async function testAll(sources: Source[], subject: Subject, unit: Unit): Promise<void> {
  const { url, ordinary } = subject;
  let left: Source[] = [];
  for (const source of sources) {
    if (unit.onlyChecks || (await isEchoed(source, subject, unit))) await test(source, subject, unit);
    else left.push(source);
  }

  let spare = MAX_TRIED_ALONE;
  while (left.length > 1) {
    const markers = new Map(left.map((source) => [source, newMarker()]));
    const address = addressWith(
      url,
      [...markers].map(([source, marker]) => [source, FOR_MOST_SINKS(marker)]),
    );
    await subject.open(address.href, { original: url, response: ordinary });
    const suspects: Source[] = [];
    for (const [source, marker] of markers) {
      const { made, isLink, reader } = await traceOf(marker, subject);
      if (made || isLink || (isNewReader(reader, source, url, unit) && spare-- > 0)) suspects.push(source);
    }
    if (suspects.length === 0) return;
    for (const source of suspects) await test(source, subject, unit);
    left = left.filter((source) => !suspects.includes(source));
  }
  for (const source of left) await test(source, subject, unit);
}

/** Whether the server writes the source into the page other than in a URL, from where a script may take it. */
async function isEchoed(source: Source, { url, ordinary }: Subject, unit: Unit): Promise<boolean> {
  if (!source.isInQuery) return false;
  const marker = newMarker();
  const response = await unit.http.send({
    url: addressWith(url, [[source, FOR_MOST_SINKS(marker)]]),
    original: { url: new URL(url) },
  });
  if (!response.body.includes(`${marker} on${marker}`)) return false;
  // Many pages share one error page.
  return response.status === ordinary.status || isNewReader(`status ${response.status}`, source, url, unit);
}

/** A script that is on every page reads a source in the same way on each. */
function isNewReader(reader: string, { name }: Source, url: string, { notes }: Unit): boolean {
  const { origin, searchParams } = new URL(url);
  const key = digestOf([origin, name, reader, ...searchParams.keys()].join());
  if (reader === '' || notes.on(KNOWN_READERS).has(key)) return false;
  notes.write({ topic: KNOWN_READERS, key, value: '' }, MAX_KNOWN_READERS);
  return true;
}

async function traceOf(marker: string, { tab, navigations }: Subject): Promise<Trace> {
  const trace = traceSchema.parse(
    await tab.evaluate(`({
      made: document.querySelector('[on${marker}], a[href^="javascript:void(self.${marker}"]')?.cloneNode().outerHTML
        ?? (self.${marker} ? 'The code ran' : null),
      isLink: !!document.querySelector('a[href^="(self.${marker}"]'),
      reader: ${READERS}?.${marker} ?? (document.body?.textContent.includes('${marker}') ? location.pathname : ''),
    })`),
  );
  return { ...trace, isLink: trace.isLink || navigations.some((path) => path.includes(marker)) };
}

/** Reports the source if a payload in it takes effect twice. */
async function test(source: Source, subject: Subject, unit: Unit, payload = FOR_MOST_SINKS): Promise<void> {
  const { url, ordinary } = subject;
  const attempt = async (marker = newMarker()) => {
    const address = addressWith(url, [[source, payload(marker)]]).href;
    const { response } = await subject.open(address, { original: url });
    const { made, isLink } = await traceOf(marker, subject);
    // What the server itself wrote is reflected XSS, and is found as that.
    const isFlawed = made !== null && !isWrittenBy(decodeBody(response), marker);
    return { address, response, excerpt: `In the browser: ${made}`, isFlawed, isLink };
  };
  const probe = await attempt();
  const repeat = probe.isFlawed ? await attempt() : undefined;
  if (!repeat?.isFlawed) {
    if (probe.isLink && payload !== FOR_LINKS) await test(source, subject, unit, FOR_LINKS);
    return;
  }
  const evidence = evidenceOf(
    `Opened in a browser, ${probe.address} becomes markup or code`,
    [probe, { response: ordinary }, repeat],
    unit.redactor,
  );
  // curl runs no script.
  unit.report(domXss, {
    location: url,
    parameter: source.name,
    route: namedRouteOf(pairsInUrl(url), source.name),
    evidence: { ...evidence, command: null },
  });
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
