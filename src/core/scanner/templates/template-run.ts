import { followRedirects } from '../../platform/net/http/redirects.js';
import type { HttpResponse } from '../../platform/net/http-message.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import type { Detection } from '../engine/check.js';
import type { Unit } from '../engine/step.js';
import { type EvidenceResponse, evidenceOf } from '../web/pages/evidence.js';
import { partsOf, randomStem, siblingOf } from '../web/pages/sibling.js';
import type { Requester } from '../web/probing/requester.js';
import { match, type Rule } from './match.js';
import { MatchableResponse } from './matchable-response.js';
import { isOfUser, redirectsAllowedBy, type SignatureRequest } from './probes.js';

type Round = 'first' | 'control' | 'repeat' | 'anonymous';

/** Sends one probe and tests its matches. Its rules share the response, the control and the repeat. */
export class TemplateRun {
  private readonly responses = new Map<string, MatchableResponse>();
  private readonly controlStem = randomStem();

  constructor(
    private readonly probe: SignatureRequest,
    private readonly requester: Requester,
    private readonly unit: Unit,
  ) {}

  /** The response to the probe itself. */
  async response(): Promise<HttpResponse> {
    return (await this.fetch('first', this.probe.request.url)).response;
  }

  async judge(rule: Rule): Promise<Detection | undefined> {
    const { url } = this.probe.request;
    const first = await this.follow('first', url, rule);
    const signs = match(rule, first);
    if (!signs) return undefined;
    const needsSignIn = await this.needsSignIn(rule);
    if (needsSignIn && (rule.signature.isFeature || !(await this.isSiteClosed()))) return undefined;

    // A template about the folder's own page guesses no name, so there is no sibling to compare with.
    const isGuess = url.pathname !== '/' && url.origin + url.pathname !== `${rule.variables.BaseURL}/`;
    const control = isGuess
      ? await this.follow('control', siblingOf(url, this.controlStem), rule)
      : undefined;
    if (control && match(rule, control)) return undefined;
    const isRepeated = match(rule, await this.follow('repeat', url, rule)) !== undefined;

    const exhibits: [EvidenceResponse, ...EvidenceResponse[]] = [
      { response: first.response, excerpt: signs.join('\n') },
    ];
    if (control) exhibits.push({ response: control.response, excerpt: 'The control does not match.' });
    const summary = [
      `${url.pathname} matched ${isRepeated ? 'twice' : 'in one of two requests'}`,
      control ? ', and a made-up name beside it did not.' : '.',
      needsSignIn ? ' The whole site needs a sign-in, and serves this to whoever has one.' : '',
    ].join('');
    return {
      location: url.href,
      ordinary: first.response,
      confidence: isRepeated && control ? 'confirmed' : 'likely',
      evidence: evidenceOf(summary, exhibits, this.unit.redactor),
    };
  }

  /** Whether the file is served only with the scan's credentials. A user's template may be meant to run with them. */
  private async needsSignIn(rule: Rule): Promise<boolean> {
    const { url, as } = this.probe.request;
    if (as === ANONYMOUS || !rule.signature.isBuiltIn || !this.unit.http.hasIdentity(url)) return false;
    return !match(rule, await this.follow('anonymous', url, rule));
  }

  /** Whether the whole site needs sign-in, as a staging site may. Then nobody chose to protect this file. */
  private async isSiteClosed(): Promise<boolean> {
    const { url } = this.probe.request;
    const root = new URL('/', url);
    if (this.requester.objectionTo(root)) return true;
    const { response: atRoot } = await this.fetch('anonymous', root);
    const { response: atFile } = await this.fetch('anonymous', url);
    return atRoot.status >= 300 && atRoot.status !== 404 && atRoot.status === atFile.status;
  }

  private async follow(round: Round, url: URL, rule: Rule): Promise<MatchableResponse> {
    const send = async (next: URL): Promise<HttpResponse> => (await this.fetch(round, next)).response;
    const last = await followRedirects(await send(url), {
      maxHops: redirectsAllowedBy(rule.request),
      mayFollow: (next) => next.origin === url.origin && !this.requester.objectionTo(next),
      send,
    });
    return this.fetch(round, last.url);
  }

  private async fetch(round: Round, url: URL): Promise<MatchableResponse> {
    const key = `${round} ${url.href}`;
    const known = this.responses.get(key);
    if (known) return known;

    const { request, firstBytes, isOwnRange } = this.probe;
    const response = await this.requester.ask(
      { ...request, url, original: request, as: round === 'anonymous' ? ANONYMOUS : request.as },
      { firstBytes, isGuess: !isOfUser(this.probe) },
    );
    // With the real name put back, a page that only echoes its path matches as the probe did.
    const unmask = (text: string): string =>
      text.replaceAll(this.controlStem, () => partsOf(request.url).stem);
    const matchable = new MatchableResponse(response, isOwnRange, round === 'control' ? unmask : undefined);
    this.responses.set(key, matchable);
    return matchable;
  }
}
