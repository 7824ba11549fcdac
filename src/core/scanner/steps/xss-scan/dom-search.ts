import type { HttpResponse } from '../../../platform/net/http-message.js';
import { digestOf } from '../../../shared/support/digest.js';
import type { Unit } from '../../engine/step.js';
import { namedRouteOf, pairsInUrl } from '../../places/route.js';
import { decodeBody } from '../../web/extract/index.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { newMarker } from '../../web/pages/marker.js';
import { element } from './breakouts.js';
import { type DOM_CHECKS, findFlawInBrowser, type WatchedTab } from './dom-page.js';
import { MAX_SOURCES, namesSoughtIn, type Setup, type Source, sourceAskedFor } from './dom-sources.js';
import { echoOf, sightingsOf, type Trace } from './dom-trace.js';
import { type Echo, type Look, lookWith, mayEscape } from './escape.js';
import { noteDataOf } from './page-data.js';

/** Of the sources that a page reads with no sign of a flaw, so many get a load of their own. */
const MAX_TRIED_ALONE = 6;
const MAX_ROUNDS = 8;
const KNOWN_READERS = 'readers of sources';
const MAX_KNOWN_READERS = 10_000;

type Markers = ReadonlyMap<Source, string>;

/**
 * Finds the sources of one page that reach a sink. One load tries them all, each with a plain marker of its own.
 * A source that the page reads may hide the flaw of another, so the rest are then tried again without it.
 */
export class DomSearch {
  private readonly known = new Set<string>();
  private readonly flawed = new Set<Source>();
  private spare: number;

  constructor(
    private readonly url: string,
    private readonly ordinary: HttpResponse,
    private readonly checks: readonly (typeof DOM_CHECKS)[number][],
    private readonly tab: WatchedTab,
    private readonly unit: Unit,
  ) {
    this.spare = this.isRetest ? MAX_SOURCES : MAX_TRIED_ALONE;
  }

  private get isRetest(): boolean {
    return this.unit.onlyChecks !== undefined;
  }

  async run(sources: readonly Source[]): Promise<void> {
    for (const { name } of sources) this.known.add(name);
    let left = [...sources];
    for (let round = 0; left.length > 0 && round < MAX_ROUNDS; round++) {
      const markers: Markers = new Map(left.map((source) => [source, newMarker()]));
      const trace = await this.tab.trace(
        this.url,
        this.setupOf(markers),
        [...markers.values()],
        this.ordinary,
      );
      if (round === 0) noteDataOf(this.url, trace.code, this.unit);
      const settled: Source[] = [];
      for (const source of left) if (await this.examine(source, markers, trace)) settled.push(source);

      // What comes as an event hides nothing, and a stored value only the stored values that are read after it.
      const hiders = settled.filter(({ kind }) => kind !== 'event');
      const isHidden = ({ kind }: Source): boolean =>
        hiders.some((one) => one.kind !== 'stored' || kind === 'stored');
      left = [
        ...left.filter((source) => !settled.includes(source) && isHidden(source)),
        ...this.newSourcesIn(trace),
      ];
    }

    // A script may take a linked parameter from where the server has written it, and a filter may stand before that.
    for (const source of this.isRetest ? sources.filter(({ isLinked }) => isLinked) : []) {
      const markers: Markers = new Map([[source, newMarker()]]);
      const trace = await this.tab.trace(this.url, this.setupOf(markers), [...markers.values()]);
      await this.examine(source, markers, trace);
    }
  }

  /** Tests a source if its marker gave cause to, and says whether it is done with. */
  private async examine(source: Source, markers: Markers, trace: Trace): Promise<boolean> {
    if (this.flawed.has(source)) return true;
    const marker = markers.get(source) ?? '';
    const echo = echoOf(marker, trace);
    const sightings = sightingsOf(marker, trace);
    const isDecoded = trace.decoded.has(marker);

    const isGuessed = source.kind === 'query' && !source.isLinked;
    // The page takes the whole query, name and all, which another source stands for.
    if (
      isGuessed &&
      echo.reflections.length > 0 &&
      sightings.every(({ value }) => value.includes(`${source.name}=${marker}`))
    )
      return true;

    if (this.checksOf(source).some(({ effect }) => mayEscape(echo, effect))) {
      const writers = sightings.map(({ by }) => by || this.url).join();
      if (!this.isNew(source, writers)) return false;
      // One parameter may turn on the code that reads another.
      const companions = [...markers]
        .filter(
          ([other, its]) =>
            other !== source && other.kind === 'query' && !other.isLinked && trace.decoded.has(its),
        )
        .map(([other]) => other);
      if (!(await this.test(source, echo, this.lookAt(source, isDecoded, { companions }))))
        this.noteKnown(source, writers);
      return true;
    }
    if (source.kind === 'stored')
      return trace.reads.has(source.name.replace(/^cookie .*/, 'document.cookie'));

    const hints = sightings.filter(({ sink }) => sink === 'read' || sink === 'kept');
    const reader = (trace.decoded.get(marker) ?? '') + hints.map(({ by }) => by).join();
    // Code that goes through all parameters has shown no interest in a guessed one.
    const subject = isGuessed ? { ...source, name: '' } : source;
    if (reader === '' || source.kind === 'event' || !this.isNew(subject, reader) || this.spare-- <= 0)
      return false;
    this.noteKnown(subject, reader);
    await this.tryAlone(source, isDecoded);
    return true;
  }

  /** With markup, since a library may take a value for markup only if it looks like it. */
  private async tryAlone(source: Source, isDecoded: boolean): Promise<void> {
    const first = await lookWith(this.lookAt(source, isDecoded, { response: this.ordinary }), element);
    if (first.reflections.length === 0) return;
    const look = this.lookAt(source, isDecoded);
    const control = await lookWith(look, (marker) => marker);
    const reflections: Echo['reflections'] = first.proofOf('script')
      ? [{ context: 'text', value: control.marker }]
      : control.reflections;
    await this.test(source, { ...control, reflections }, look);
  }

  private async test(source: Source, control: Echo, look: Look): Promise<boolean> {
    const { url, unit } = this;
    const found = await findFlawInBrowser(this.checksOf(source), look, control, describe(source));
    if (!found) return false;
    this.flawed.add(source);
    const { summary, exhibits } = found.proof;
    unit.report(found.check, {
      location: url,
      parameter: source.name,
      route: namedRouteOf(pairsInUrl(url), source.name),
      severity: source.severity,
      // curl runs no script.
      evidence: { ...evidenceOf(summary, exhibits, unit.redactor), command: null },
    });
    return true;
  }

  /** Without a response to stand in, the server is asked, and may turn the probe away. */
  private lookAt(
    source: Source,
    isDecoded: boolean,
    { companions = [], response }: { companions?: Source[]; response?: HttpResponse } = {},
  ): Look {
    return async (value, marker) => {
      const setup = this.setupOf(new Map(companions.map((other) => [other, newMarker()])));
      source.put(setup, value, isDecoded);
      const trace = await this.tab.trace(this.url, setup, [marker], response);
      const echo = echoOf(marker, trace);
      const isKept = sightingsOf(marker, trace).some(({ sink }) => sink === 'kept');
      // What a page has stored, it may show on the next visit.
      return isKept && echo.reflections.length === 0
        ? echoOf(marker, {
            ...(await this.tab.trace(this.url, this.setupOf(new Map()), [marker], response)),
            address: `${trace.address} and then ${this.url}`,
          })
        : echo;
    };
  }

  private setupOf(markers: Markers): Setup {
    const setup = { address: new URL(this.url), values: {} };
    for (const [source, marker] of markers) source.put(setup, marker, false);
    return setup;
  }

  /** Where only the visitor or the site can choose a value, less than a script is no flaw. */
  private checksOf({ severity }: Source): DomSearch['checks'] {
    return this.checks.filter(({ effect }) => effect === 'script' || severity === undefined);
  }

  /** The parameters, cookies and keys of storage that the page has asked for. */
  private newSourcesIn({ reads, code }: Trace): Source[] {
    const cookieReader = reads.get('document.cookie');
    const [html = '', ...files] = cookieReader ? code.map(decodeBody) : [];
    const sought = namesSoughtIn(html, /cookie/i, files).map((name) => [
      `cookie ${name}`,
      cookieReader ?? '',
    ]);
    const sources: Source[] = [];
    for (const [name = '', reader = ''] of [...reads, ...sought]) {
      const source = sourceAskedFor(name, new URL(this.url));
      if (
        !source ||
        this.known.has(source.name) ||
        !this.isNew(source, reader) ||
        sources.length >= 2 * MAX_SOURCES
      )
        continue;
      this.known.add(source.name);
      this.noteKnown(source, reader);
      sources.push(source);
    }
    return sources;
  }

  /** A script that is on every page treats a source in the same way on each. */
  private isNew(source: Source, code: string): boolean {
    return this.isRetest || !this.unit.notes.on(KNOWN_READERS).has(this.keyOf(source, code));
  }

  private noteKnown(source: Source, code: string): void {
    this.unit.notes.write(
      { topic: KNOWN_READERS, key: this.keyOf(source, code), value: '' },
      MAX_KNOWN_READERS,
    );
  }

  private keyOf({ name, kind }: Source, code: string): string {
    const { origin, searchParams, hash } = new URL(this.url);
    const beside =
      kind === 'query' ? [...searchParams.keys()] : kind === 'fragment' ? [hash.split('?')[0]] : [];
    return digestOf([origin, name, code, ...beside].join());
  }
}

function describe({ name, kind }: Source): string {
  if (name === '#' || name === '?') return `the URL's ${kind}`;
  return kind === 'query' || kind === 'fragment' ? `${name} in the URL's ${kind}` : name;
}
