import * as z from 'zod';
import type { CheckInfo } from '../../engine/check.js';
import type { Task } from '../../engine/step.js';
import { NetError, RefusedError } from '../../net/errors.js';
import { hostOf } from '../../net/host.js';
import { forEachConcurrently } from '../../support/semaphore.js';
import { plural } from '../../support/text.js';
import { placeOf } from '../http/input-task.js';
import { type Input, inputSchema, inputsOf } from '../http/inputs.js';
import { MARKER, newMarker } from '../http/marker.js';
import { operationSchema } from '../http/operation.js';
import { type Answer, Probe } from '../http/probe.js';
import { noteLeftovers } from '../http/sender.js';
import { findEscape, isRendered } from './escape.js';
import { XSS_REMEDIATION } from './reflected-xss.js';

const PAGES_AT_ONCE = 8;
const PAGES_FOR_AN_INPUT = 5;

export const storedXss: CheckInfo = {
  id: 'stored-xss',
  title: 'Stored cross-site scripting (XSS)',
  description:
    'The site keeps this input and later writes it out as markup or code, so a script runs for everyone who sees it.',
  severity: 'high',
  cwe: [79],
  remediation: XSS_REMEDIATION,
};

const searchSchema = z.object({
  origin: z.string(),
  operations: z.array(operationSchema),
  pages: z.array(z.string()),
});

/** Puts a plain marker into each input that a site may store, and looks for the markers on its pages. */
export const storedSearchTask: Task<z.infer<typeof searchSchema>> = {
  id: 'xss_scan.stored-search',
  step: 'xss_scan',
  input: searchSchema,
  checks: [storedXss.id],
  concurrency: { total: 8, perHost: 1 },
  describe: ({ origin }) => ({ host: hostOf(origin), place: `${origin}/…` }),

  async run({ operations, pages }, unit) {
    const planted = new Map<string, { input: Input; pages: Set<string> }>();
    let failures = 0;
    const sparingFailures = (work: Promise<unknown>): Promise<unknown> =>
      work.catch((error: unknown) => {
        if (error instanceof NetError) failures++;
        else if (!(error instanceof RefusedError)) throw error;
      });
    const lookOn = async (url: string, probe: Probe): Promise<void> => {
      const answer = await probe.get(url);
      for (const [marker] of isRendered(answer) ? answer.text.matchAll(MARKER) : [])
        planted.get(marker)?.pages.add(url);
    };

    let reader: Probe | undefined;
    for (const input of operations.flatMap(inputsOf)) {
      const [marker, probe] = [newMarker(), new Probe(input, unit)];
      reader = probe;
      planted.set(marker, { input, pages: new Set() });
      noteLeftovers(input.operation, unit);
      // The next submission may overwrite this one, so the pages nearest to the form are read at once.
      const plant = async (): Promise<void> => {
        const { reply } = await probe.send(marker);
        const nearby = [
          reply.request.url.href === reply.url.href ? null : reply.url.href,
          input.operation.formOn,
        ];
        for (const url of new Set(nearby)) if (url !== null) await lookOn(url, probe);
      };
      await sparingFailures(plant());
    }
    await forEachConcurrently(
      pages,
      PAGES_AT_ONCE,
      async (url) => void (reader && (await sparingFailures(lookOn(url, reader)))),
    );

    for (const { input, pages: shownOn } of planted.values()) {
      if (shownOn.size > 0)
        unit.enqueue(storedEscapeTask, { input, pages: [...shownOn].slice(0, PAGES_FOR_AN_INPUT) });
    }
    if (failures > 0) unit.cover({ status: 'partial', reason: `${plural(failures, 'request')} failed` });
  },
};

const escapeSchema = z.object({ input: inputSchema, pages: z.array(z.string()) });

/** Tries to leave the contexts in which a stored marker was seen. */
export const storedEscapeTask: Task<z.infer<typeof escapeSchema>> = {
  id: 'xss_scan.stored-escape',
  step: 'xss_scan',
  input: escapeSchema,
  checks: [storedXss.id],
  // One at a time, or two inputs of a form would overwrite each other.
  concurrency: { total: 8, perHost: 1 },
  describe: ({ input }) => ({
    host: hostOf(input.operation.url),
    place: placeOf(input),
  }),

  async run({ input, pages }, unit) {
    const probe = new Probe(input, unit);
    for (const page of pages) {
      // The evidence shows the request that stored the value, and the page that wrote it out.
      const show = async (value: string): Promise<Answer> => {
        const { reply: stored } = await probe.sendWithoutFollowing(value);
        const { reply, text } = await probe.get(page);
        return { reply: { ...reply, request: stored.request }, text };
      };
      const proof = await findEscape(show, `on ${page}`);
      if (proof) return unit.report(storedXss, { ...probe.found(proof), place: page });
    }
    probe.doubtRefusals([storedXss.id]);
  },
};
