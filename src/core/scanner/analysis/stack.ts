import { formatEndpoint } from '../../platform/net/host.js';
import type { Finding } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import type { CheckCatalogue } from '../fixes/guidance.js';
import { baseOf, type Signs, TECHNOLOGIES, TECHNOLOGY_IDS, type Technology } from '../fixes/technologies.js';
import type { Place, Places } from './places.js';

type ClueKind = 'product' | 'cookie' | 'path';

const SOFTWARE_HEADER = /^(?:server|x-powered-by|x-generator): (.*)|^x-(aspnet)/gim;
const COOKIE_HEADER = /^set-cookie: ([^=\n]*)=/gim;
const MAX_SIGN_LENGTH = 200;

/** The software that a report shows at each place. */
export class Stacks {
  private readonly byPlace = new Map<Place, Set<Technology>>();
  private readonly meanings = new Map<string, Technology[]>();

  constructor(
    { ports, technologies, urls, findings }: Pick<Report, 'ports' | 'technologies' | 'urls' | 'findings'>,
    places: Places,
    private readonly checks: CheckCatalogue,
  ) {
    for (const port of ports) {
      const place = places.of(formatEndpoint(port));
      for (const text of [port.product, port.banner]) this.note(place, 'product', text);
    }
    for (const { place, name } of technologies) {
      const id = TECHNOLOGY_IDS.find((candidate) => TECHNOLOGIES[candidate].name === name);
      if (id) this.add(places.of(place), [id, baseOf(id) ?? id]);
      else this.note(places.of(place), 'product', name);
    }
    for (const { url, status, found_on } of urls) {
      // Only linked URLs count, since some sites answer every guessed path.
      const wasLinked = found_on !== null && status !== null && status < 400;
      if (wasLinked) this.note(places.of(url), 'path', tellingPartOf(url));
    }
    for (const finding of findings) {
      if (finding.status !== 'false_positive') this.read(finding, places.of(finding.location));
    }
  }

  at(places: Iterable<Place>): Technology[] {
    const found = new Set([...places].flatMap((place) => [...(this.byPlace.get(place) ?? [])]));
    return found.size === 0 ? [] : TECHNOLOGY_IDS.filter((id) => found.has(id));
  }

  private read(finding: Finding, place: Place): void {
    const { check, step, location, component, evidence } = finding;
    const { technology, product, cookie, ignoresPath } = this.checks.get(check)?.softwareIn?.(finding) ?? {};
    if (technology && step !== null) this.add(place, [technology, baseOf(technology) ?? technology]);
    if (!ignoresPath) this.note(place, 'path', tellingPartOf(location));
    if (place.host !== undefined) this.note(place, 'product', component?.name);
    this.note(place, 'product', product);
    this.note(place, 'cookie', cookie);

    const [head] = evidence.exchanges[0]?.response.split(/\r?\n\r?\n/, 1) ?? [];
    if (!head) return;
    for (const [, value, name] of head.matchAll(SOFTWARE_HEADER)) this.note(place, 'product', value ?? name);
    for (const [, name] of head.matchAll(COOKIE_HEADER)) this.note(place, 'cookie', name);
  }

  private note(place: Place, sign: ClueKind, text: string | null | undefined): void {
    if (!text) return;
    const key = `${sign} ${text}`;
    const meaning = this.meanings.get(key) ?? recognise(sign, text.slice(0, MAX_SIGN_LENGTH));
    this.meanings.set(key, meaning);
    this.add(place, meaning);
  }

  private add(place: Place, meaning: readonly Technology[]): void {
    if (meaning.length === 0) return;
    const stack = this.byPlace.get(place) ?? new Set();
    for (const id of meaning) stack.add(id);
    this.byPlace.set(place, stack);
  }
}

function recognise(sign: ClueKind, text: string): Technology[] {
  const shown = TECHNOLOGY_IDS.filter((id) => (TECHNOLOGIES[id] as Signs)[sign]?.test(text));
  return shown.flatMap((id) => [id, baseOf(id) ?? id]);
}

/** A path's ending, or the folder that gives its software away. */
function tellingPartOf(location: string): string | undefined {
  const [path = ''] = location.replace(/^https?:\/\/[^/]*/, '').split(/[?#;:]/, 1);
  return /\/wp-\w{1,10}\/|\.\w{1,6}$/.exec(path)?.[0];
}
