import type { Http } from '../../../../platform/net/http/client.js';
import type { SendOptions } from '../../../../platform/net/http/send-options.js';
import { HttpWrapper } from '../../../../platform/net/http/wrapper.js';
import type { HttpRequest, HttpResponse } from '../../../../platform/net/http-message.js';
import type { RequestClass } from '../../../../platform/net/writes/policy.js';
import { inBatches } from '../../../../shared/support/batches.js';
import type { ApiOperation } from '../../../web/api/operation.js';
import { SeenValues } from '../../../web/api/seen-values.js';
import { ApiWalk } from '../../../web/api/walk.js';
import { hasScripts } from '../../../web/browser/rendered-pages.js';
import { pageOf } from '../../../web/pages/page.js';
import { templateOf } from '../../../web/requests/request-template.js';
import type { Read } from './read.js';
import { render } from './render.js';
import { Samples } from './samples.js';
import type { Survey } from './survey.js';
import type { Visitor } from './visitor.js';

const MAX_PAGES = { ofUser: 200, ofNobody: 60 };
const PAGES_AT_A_TIME = 12;

/** Follows the links that one identity is given. Those that the anonymous user was not given come first. */
export async function crawl(
  survey: Survey,
  visitor: Visitor,
  starts: readonly string[],
  usesBrowser: boolean,
): Promise<void> {
  const { unit, nobody } = survey;
  const limit = Math.min(unit.plan.maxPages, visitor.isAnonymous ? MAX_PAGES.ofNobody : MAX_PAGES.ofUser);
  const samples = new Samples();
  const queue: { read: Read; depth: number }[] = [];
  const queued = new Set<string>();
  const scripted: string[] = [];
  const follow = (links: Iterable<[string, string]>, depth: number): void => {
    for (const [id, href] of links) {
      if (queued.has(id) || depth > unit.plan.depth) continue;
      const isPage = unit.gate.links.isPage(new URL(href));
      const template = templateOf('GET', href, isPage ? { purpose: 'page' } : {});
      if (!survey.isRead(template, visitor)) continue;
      queued.add(id);
      if (depth === 0 || samples.take(template)) queue.push({ read: survey.add(template, false), depth });
    }
  };
  for (const href of starts) {
    const { id } = survey.add(templateOf('GET', href), false);
    visitor.offer(id, href);
    follow([[id, href]], 0);
  }

  let pages = 0;
  const drain = async (): Promise<void> => {
    while (queue.length > 0 && pages < limit) {
      const rank = ({ read, depth }: (typeof queue)[number]): number =>
        depth + (!visitor.isAnonymous && depth > 1 && nobody.wasOffered(read) ? 2 : 0);
      const batch = queue
        .sort((a, b) => rank(a) - rank(b))
        .splice(0, Math.min(PAGES_AT_A_TIME, limit - pages));
      pages += batch.length;
      const withScripts = new Set<Read>();
      await inBatches(batch, async ({ read }) => {
        const response = await survey.ask(read, visitor);
        if (response && usesBrowser && hasScripts(pageOf(response, unit))) withScripts.add(read);
      });
      for (const { read, depth } of batch) {
        visitor.absorb(read);
        follow(visitor.viewOf(read)?.links ?? [], depth + 1);
        if (withScripts.has(read)) scripted.push(read.template.url);
      }
    }
  };
  await drain();
  if (scripted.length > 0) {
    follow(await render(survey, visitor, scripted), 1);
    await drain();
  }
  if (queue.length > 0 && !visitor.isAnonymous)
    survey.bounds.add(`Access control is tested on the first ${limit} pages of each identity`);
}

class HttpAs extends HttpWrapper {
  constructor(
    http: Http,
    private readonly name: string,
  ) {
    super(http);
  }

  override classify(request: HttpRequest): RequestClass {
    return this.http.classify({ ...request, as: this.name });
  }

  send(request: HttpRequest, options?: SendOptions): Promise<HttpResponse> {
    return this.http.send({ ...request, as: this.name }, options);
  }
}

/** Calls a described API with the ids that this identity's own responses give, and with no others. */
export async function walkApi(
  survey: Survey,
  visitor: Visitor,
  operations: readonly ApiOperation[],
): Promise<void> {
  const { unit } = survey;
  const seen = new SeenValues();
  for (const read of visitor.seen) if (visitor.gets(read)) seen.addUrl(read.url);
  const withoutExamples = operations.map((one) => ({
    ...one,
    path: one.path.map((key) => (key.source === 'example' ? { ...key, source: 'made-up' as const } : key)),
  }));
  const walk = new ApiWalk(withoutExamples, {
    http: new HttpAs(unit.http, visitor.name),
    signal: unit.signal,
    seen,
    given: {},
    onOver({ described, calls }) {
      const keys = described.operation.pathInputs.filter((_, at) => described.path[at]?.source !== 'choice');
      for (const { template, answer, isAccepted } of calls) {
        if (!isAccepted && described.path.length > 0) continue;
        const read = survey.add(template, true);
        read.described = keys.map(({ segment }) => segment);
        visitor.learnKeys(read.slots);
        // A file's body was not read, so it is asked for again.
        if (answer.response.body.length > 0 && !read.views.has(visitor.name))
          survey.note(read, visitor, answer.response);
      }
    },
  });
  await walk.run(withoutExamples, { mayMakeUp: false });
}
