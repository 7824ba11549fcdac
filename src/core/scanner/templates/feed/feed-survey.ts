import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { headerValue } from '../../../platform/net/http-message.js';
import { formatNumber } from '../../../shared/catalogue/units.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { plural, truncate } from '../../../shared/support/text.js';
import type { Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { coverMissing } from '../catalogue.js';
import { COMMUNITY_TEMPLATES } from '../feed-names.js';
import type { Match } from '../run/execution.js';
import { Survey } from '../run/survey.js';
import { cvesOf, type Signature } from '../signature.js';
import { type IndexEntry, keysOfSoftware, productsOf } from './fit.js';
import { loadEntries, templateIndexOf, wantedEntries } from './stored-templates.js';

/** So many templates are in memory at a time. */
const BATCH_SIZE = 100;

/** A template with more is a catalogue, in which each matcher names a product. */
const MATCHERS_OF_ONE_PRODUCT = 10;
const DETECTION_WORDS = /(?: -)?(?: version)? (?:detect(?:ion)?|fingerprint)$/i;

export interface FeedSurveyOptions {
  /** The names of the software that the scan has detected there until now. */
  software(): string[];
  /** Only the templates of that software are run. */
  isNarrow: boolean;
  size: number;
}

/** Runs the feed's templates that fit a folder: those for any site, and those of each product that shows. */
export class FeedSurvey {
  private readonly detected = new Set<string>();
  /** Of those, the ones that are among the technologies. */
  private readonly listed = new Set<string>();
  private waiting = new Set<IndexEntry>();

  constructor(
    private readonly folder: URL,
    private readonly unit: Unit,
    private readonly options: FeedSurveyOptions,
  ) {}

  async run(): Promise<void> {
    const { folder, unit, options } = this;
    const index = await templateIndexOf(unit);
    const entries = wantedEntries(index, 'http', unit);
    const survey = new Survey(folder, unit, {
      as: (await this.isBehindGateway()) ? undefined : ANONYMOUS,
      onMatch: this.onMatch,
    });
    if (unit.onlyChecks) {
      const signatures = await loadEntries(entries, unit);
      coverMissing(signatures, unit);
      await survey.run(signatures);
      return survey.cover();
    }

    this.waiting = new Set(entries);
    const inBatches = async (some: IndexEntry[], work: (signatures: Signature[]) => Promise<void>) => {
      for (let start = 0; start < some.length; start += BATCH_SIZE) {
        await work(await loadEntries(some.slice(start, start + BATCH_SIZE), unit));
        unit.advance(Math.floor((options.size * BATCH_SIZE) / entries.length));
        unit.checkpoint(null);
      }
    };
    const runAllThatFit = async (): Promise<void> => {
      for (let next = this.takeFitting(); next.length > 0; next = this.takeFitting())
        await inBatches(next, (signatures) => survey.run(signatures));
    };

    await runAllThatFit();
    const scouts = options.isNarrow ? [] : [...this.waiting].filter(({ isScout }) => isScout);
    const byId = new Map(scouts.map((entry) => [entry.id, entry]));
    const pages = new Set(index.commonPages);
    await inBatches(scouts, async (signatures) => {
      const promising = new Set(await survey.scout(signatures, pages));
      // A template that asks for nothing but those pages has had its whole run.
      for (const signature of signatures) {
        const isDone = promising.has(signature) || asksOnlyFor(signature, pages);
        if (isDone) this.waiting.delete(byId.get(signature.check.id) as IndexEntry);
      }
      await survey.run([...promising]);
    });
    await runAllThatFit();

    await survey.cover();
    if (this.waiting.size > 0 && !options.isNarrow) {
      const share = `${formatNumber(this.waiting.size)} of ${plural(entries.length, 'template')}`;
      const reason = `Not tested: ${share} are for products that were not detected here (see --all-templates)`;
      unit.cover({ status: 'skipped', reason, checks: [COMMUNITY_TEMPLATES] });
    }
  }

  private takeFitting(): IndexEntry[] {
    const { software, isNarrow } = this.options;
    for (const key of software().flatMap(keysOfSoftware)) {
      this.detected.add(key);
      if (this.unit.plan.steps.includes('advanced_recon')) this.listed.add(key);
    }
    const runsAll = this.unit.plan.communityTemplates === 'all' && !isNarrow;
    const fitting = [...this.waiting].filter(
      ({ products }) => runsAll || (products?.some((key) => this.detected.has(key)) ?? !isNarrow),
    );
    for (const entry of fitting) this.waiting.delete(entry);
    return fitting;
  }

  /** A match shows its product. One that shows nothing else is listed among the technologies, and is no finding. */
  private readonly onMatch = (signature: Signature, { names }: Match, detection?: Detection): boolean => {
    const { severity, tags, name } = signature.template.info;
    const isCatalogue = signature.template.http.some(
      ({ matchers }) => matchers.length > MATCHERS_OF_ONE_PRODUCT,
    );
    const products = isCatalogue ? names : [name.replace(DETECTION_WORDS, '')];
    const unlisted = products.filter(
      (product) => !keysOfSoftware(product).some((key) => this.listed.has(key)),
    );
    const keys = isCatalogue ? names.flatMap(keysOfSoftware) : productsOf(signature);
    // An application that gives its own page for every path fails the control, and is there all the same.
    if (detection || severity === 'info') for (const key of keys) this.detected.add(key);
    const isDetection = severity === 'info' && tags.includes('tech') && cvesOf(signature).length === 0;
    if (!detection || keys.length === 0 || !isDetection) return false;

    for (const product of unlisted) {
      for (const key of keysOfSoftware(product)) this.listed.add(key);
      const data = {
        place: this.folder.origin,
        name: truncate(product, 80),
        version: null,
        category: 'other',
      } as const;
      const proof = `The template ${signature.template.id} matched`;
      this.unit.observe({ kind: 'technology', data: { ...data, found_on: detection.location, proof } });
    }
    return true;
  };

  /**
   * Community templates are written for an anonymous user: with a user's rights they would do more, and report what is
   * only open to that user. A password in front of the whole site, as on a staging server, is the exception.
   */
  private async isBehindGateway(): Promise<boolean> {
    const { folder: url, unit } = this;
    if (!unit.http.sendsUserHeaders(url)) return false;
    try {
      const response = await unit.http.send(
        { url, as: ANONYMOUS },
        { wantsBody: () => false, isControl: true },
      );
      return response.status === 401 && /^basic\b/i.test(headerValue(response, 'www-authenticate') ?? '');
    } catch (error) {
      if (error instanceof NetError || error instanceof RefusedError) return false;
      throw error;
    }
  }
}

function asksOnlyFor({ template, pages: own }: Signature, pages: ReadonlySet<string>): boolean {
  const requests = template.http.reduce((sum, block) => sum + block.requests.length, 0);
  return own.length >= requests && own.every((page) => pages.has(page));
}
