import * as z from 'zod';
import { hostOf } from '../../../../platform/net/host.js';
import { messageOf } from '../../../../shared/support/errors.js';
import { truncate } from '../../../../shared/support/text.js';
import type { StepContext, Task, Unit } from '../../../engine/step.js';
import { isShellResponse, renderQuotas } from '../../../web/browser/rendered-pages.js';
import { inTab, type TabClient, whyNoBrowser } from '../../../web/browser/tab.js';
import type { Page } from '../../../web/pages/page.js';
import { pageSampleOf, siteMapOf } from '../../../web/site-map/site-map.js';
import { Explorer } from './explorer.js';
import { RenderedPage } from './rendered-page.js';
import { noteServedView, viewOf } from './views.js';

/** By page type, the unit that renders it. */
const RENDERERS = 'renderers of page types';
/** How long guesses that bring nothing new may take in all, in time-outs of a request. */
const TIMEOUTS_OF_IDLE_GUESSES = 3;

const inputSchema = z.object({
  url: z.string(),
  depth: z.int(),
  pageType: z.string().optional(),
  /** An application links to it, and the server answers with the same shell. */
  isView: z.boolean().optional(),
  /** It is only a string of some script, and the server answers it with a shell, as it may any path. */
  isGuess: z.boolean().optional(),
});
type Input = z.infer<typeof inputSchema>;

/** Runs a page's scripts, clicks through it, and hands what it shows and asks for back to the crawl. */
export const renderTask: Task<Input> = {
  id: 'web_crawl.render',
  step: 'web_crawl',
  input: inputSchema,
  checks: ['rendering'],
  concurrency: { total: 3, perHost: 3 },
  usesBrowser: true,
  describe: (input) => ({
    host: hostOf(input.url),
    place: input.url,
    identity: identityOf(input),
    promise: input.isGuess ? 0 : 1,
  }),
  quotas: renderQuotas,

  async run(input, unit) {
    const { url, isGuess } = input;
    const whyNot = whyNoBrowser(unit.plan);
    if (whyNot)
      return unit.cover({
        status: 'skipped',
        reason: `What scripts add to the page was not seen: ${whyNot}`,
      });
    const needless = whyNeedless(input, unit);
    if (needless) return unit.dismiss({ status: 'skipped', place: wholeOriginOf(url), reason: needless });

    let page: RenderedPage | undefined;
    const explore = async (client: TabClient): Promise<void> => {
      const startedAt = performance.now();
      page = new RenderedPage(url, input.depth, client, unit);
      await page.open();
      const explorer = new Explorer(page, unit, (view) => renderView(view, input, unit));
      // The page has been seen, whatever a click then does to it.
      const reason = await explorer.explore().catch((error: unknown) => {
        unit.signal.throwIfAborted();
        return `The browser stopped clicking through a page: ${truncate(messageOf(error).split('\n')[0] ?? '', 100)}`;
      });
      if (reason) unit.cover({ status: 'skipped', place: wholeOriginOf(url), reason });
      const value = `${Math.round(performance.now() - startedAt)}`;
      if (isGuess && !explorer.hasFoundNews)
        unit.notes.write({ topic: idleGuessesOf(url), key: url, value }, Infinity);
    };
    await inTab(unit, explore, (request, kind, loadsWithPage) =>
      page?.onRequest(request, kind, loadsWithPage),
    );
  },
};

/** A view is proposed apart from the guess at it, which may have been passed over. */
function identityOf({ url, pageType = url, isView }: Input): string {
  return isView ? `${pageType} linked` : pageType;
}

/** Has a page that the crawl has read rendered. */
export function render({ url, response, context }: Page, work: StepContext): void {
  const { depth = 0, isMention } = context;
  if (!isShellResponse(response)) {
    work.enqueue(renderTask, { ...pageSampleOf(url, work), depth });
    return;
  }
  noteServedView(url, work);
  work.enqueue(renderTask, { url: url.href, pageType: viewTypeOf(url, work), depth, isGuess: isMention });
}

function renderView(view: URL, { depth }: Input, unit: Unit): void {
  const pageType = viewTypeOf(view, unit);
  if (!unit.notes.on(RENDERERS).has(pageType))
    unit.enqueue(renderTask, { url: view.href, depth: depth + 1, pageType, isView: true });
}

/** The structure of a shell says nothing of what its scripts show, so its address must. */
function viewTypeOf(url: URL, work: StepContext): string {
  return `${siteMapOf(url, work).pageTypeOf(url)} ${viewOf(url.href)}`;
}

function whyNeedless(input: Input, { notes, gate }: Unit): string | undefined {
  const { url, pageType = url, isGuess } = input;
  const limitMs = TIMEOUTS_OF_IDLE_GUESSES * gate.timeoutMs;
  const idleMs = [...notes.on(idleGuessesOf(url)).values()].reduce((sum, ms) => sum + Number(ms), 0);
  if (isGuess && idleMs > limitMs)
    return `Deduplicated: paths that scripts only mention showed nothing new for ${limitMs / 1000} s`;
  notes.write({ topic: RENDERERS, key: pageType, value: identityOf(input) }, Infinity);
  return notes.on(RENDERERS).get(pageType) === identityOf(input)
    ? undefined
    : 'Deduplicated: the browser opens one page of each type';
}

function idleGuessesOf(url: string): string {
  return `idle guesses at ${new URL(url).origin}`;
}

function wholeOriginOf(url: string): string {
  return `${new URL(url).origin}/…`;
}
