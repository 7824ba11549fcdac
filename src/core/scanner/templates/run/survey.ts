import { NetError } from '../../../platform/net/errors.js';
import { hostOf } from '../../../platform/net/host.js';
import type { HttpRequest } from '../../../platform/net/http-message.js';
import { targetOf, writtenHrefOf } from '../../../platform/net/written-url.js';
import { worstFirst } from '../../../shared/catalogue/severities.js';
import { ownTurn } from '../../../shared/support/abort.js';
import { forEachConcurrently } from '../../../shared/support/semaphore.js';
import type { Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { randomStem } from '../../web/pages/sibling.js';
import { isPathFailure, Requester } from '../../web/probing/requester.js';
import type { HttpBlock } from '../format/http-block.js';
import { isPlainGet } from '../format/load-template.js';
import { namesReadBy } from '../format/template.js';
import { CALLBACK_VARIABLE, variablesOfFolder } from '../format/variables.js';
import { type Expression, nodesOf } from '../language/syntax.js';
import type { Lookup, Value } from '../language/values.js';
import type { Signature } from '../signature.js';
import { DnsRun, hasRecords } from './dns-run.js';
import { Execution, type Match, type Reply } from './execution.js';
import { HttpRun, type Site } from './http-run.js';
import { Listening } from './listening.js';
import { Outcomes } from './outcomes.js';
import { reportMatch } from './report.js';
import { SharedRequests } from './shared-requests.js';

const AT_ONCE = 8;
/** This many 403s at the end, from a server that had been answering 404, may mean that the scan is blocked. */
const REFUSALS_OF_A_BLOCK = 30;

export interface SurveyOptions {
  as?: HttpRequest['as'];
  /** Sees each match before it is reported, with no detection if it is a catch-all's. True takes it over. */
  onMatch?(signature: Signature, match: Match, detection: Detection | undefined): boolean;
  onDone?(): void;
}

/** Runs signatures in one folder. */
export class Survey {
  private readonly site: Site;
  private readonly outcomes: Outcomes;
  private readonly dns: DnsRun;
  private readonly variables: Map<string, Value>;
  private refusedInARow: Signature[] = [];
  private notFound: URL | undefined;

  constructor(
    folder: URL,
    private readonly unit: Unit,
    private readonly options: SurveyOptions = {},
  ) {
    const requester = new Requester(unit);
    this.site = {
      folder,
      unit,
      requester,
      shared: new SharedRequests(requester),
      madeUp: randomStem(),
      as: options.as,
    };
    this.outcomes = new Outcomes(unit);
    this.dns = new DnsRun(hostOf(folder.href), unit);
    this.variables = variablesOfFolder(folder);
  }

  /** Writes come last: a request that a read-only template has made is theirs to read too. */
  async run(signatures: readonly Signature[]): Promise<void> {
    const inOrder = signatures
      .filter((one) => this.isForFolder(one))
      .sort((a, b) => worstFirst(a.check, b.check));
    for (const isWrite of [false, true]) {
      const some = inOrder.filter((signature) => (signature.isWrite ?? false) === isWrite);
      await forEachConcurrently(some, AT_ONCE, async (signature) => {
        await this.outcomes.attempt(signature, () => this.runWhole(signature));
        this.options.onDone?.();
      });
    }
  }

  /** Those of the signatures of which some matcher holds on one of these pages. Nothing else is asked for. */
  async scout(signatures: readonly Signature[], pages: ReadonlySet<string>): Promise<Signature[]> {
    const { folder } = this.site;
    const promising: Signature[] = [];
    await forEachConcurrently(signatures, AT_ONCE, async (signature) => {
      const run = new HttpRun({ ...signature, isWrite: false }, this.site);
      const send = async (request: HttpRequest, block: HttpBlock): Promise<Reply | undefined> => {
        const page = targetOf(request.url).slice(folder.pathname.length - 1);
        const isCommon = isPlainGet(request) && request.url.origin === folder.origin && pages.has(page);
        if (!isCommon || this.site.requester.objectionTo(request.url)) return undefined;
        return { views: (await run.send(request, block)).views, prove: async () => true };
      };
      const variables = await this.variablesFor(signature);
      const execution = new Execution(signature, { variables, http: { folder, send } }, this.unit.signal);
      await this.outcomes.attempt(signature, () => execution.run());
      if (execution.hasMatched) promising.push(signature);
    });
    return promising;
  }

  async cover(): Promise<void> {
    if (await this.isBlocked())
      for (const signature of this.refusedInARow)
        this.outcomes.miss(signature, 'The server began to answer 403 to everything');
    this.outcomes.cover();
  }

  private async runWhole(signature: Signature): Promise<void> {
    const { site, unit, outcomes } = this;
    const listening = signature.usesCallback ? await Listening.start(site.folder, unit) : undefined;
    const run = new HttpRun(signature, site, listening);
    const unlessFailed = <Result>(request: HttpRequest, work: Promise<Result>): Promise<Result | undefined> =>
      work.catch((error: unknown) => {
        if (!isPathFailure(error)) throw error;
        // Another port is only a guess, and mostly closed.
        if (error instanceof NetError && request.url.origin !== site.folder.origin) return undefined;
        return void outcomes.note(signature, error, writtenHrefOf(request.url));
      });

    const send = async (request: HttpRequest, block: HttpBlock): Promise<Reply | undefined> => {
      const exchange = await unlessFailed(request, run.send(request, block));
      if (!exchange) return undefined;
      this.noteStatus(exchange.first.status, signature, request);
      const prove: Reply['prove'] = async (match) => {
        const detection = await unlessFailed(request, run.prove(exchange, match));
        const isTaken = this.options.onMatch?.(signature, match, detection);
        if (detection && !isTaken) reportMatch(signature, detection, request.url.origin, unit);
        return detection !== undefined;
      };
      return { views: exchange.views, prove };
    };
    const ofTarget = await this.variablesFor(signature);
    const protocols = {
      variables: (name: string) => (name === CALLBACK_VARIABLE ? listening?.address : ofTarget(name)),
      http: { folder: site.folder, send },
      dns: this.dns.send.bind(this.dns, signature),
    };
    await new Execution(signature, protocols, unit.signal).run();
    if (unit.onlyChecks && listening && !(await listening.isTelling()))
      outcomes.miss(signature, 'The target is not known to reach the callback listener');
  }

  /** The host's address and alias are looked up only for a template that reads them. */
  private async variablesFor({ template }: Signature): Promise<Lookup> {
    const { unit, variables } = this;
    // Templates that share a response would otherwise run on without a break.
    await ownTurn(unit.signal);
    const host = hostOf(this.site.folder.href);
    if (!variables.has('ip')) variables.set('ip', (await unit.gate.addressesOf(host))[0] ?? '');
    if (hasRecords(host, unit.plan) && template.http.some((block) => namesReadBy(block).has('cname'))) {
      const answer = await this.dns.query(host, 'A').catch((error: unknown) => {
        if (!(error instanceof NetError)) throw error;
      });
      if (answer?.aliases[0]) variables.set('cname', answer.aliases[0]);
    }
    return (name) => variables.get(name);
  }

  /** What lies at the root is asked for by the root's own unit. */
  private isForFolder({ template }: Signature): boolean {
    const isAtRoot = (target: Expression): boolean =>
      [...nodesOf(target)].some((node) => node.is === 'variable' && node.name === 'RootURL');
    return (
      this.site.folder.pathname === '/' ||
      !template.http.every(({ requests }) => requests.every(({ target }) => isAtRoot(target)))
    );
  }

  private noteStatus(status: number, signature: Signature, request: HttpRequest): void {
    if (status === 404 && isPlainGet(request)) this.notFound ??= request.url;
    if (status === 403) this.refusedInARow.push(signature);
    else this.refusedInARow = [];
  }

  /** It is, if a path that was missing is now refused too. */
  private async isBlocked(): Promise<boolean> {
    const { notFound: url, site } = this;
    if (!url || this.refusedInARow.length < REFUSALS_OF_A_BLOCK) return false;
    const asked = site.requester.ask({ url, as: site.as }, { wantsBody: () => false });
    const response = await asked.catch((error: unknown) => {
      if (!isPathFailure(error)) throw error;
    });
    return response?.status !== 404;
  }
}
