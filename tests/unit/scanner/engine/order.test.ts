import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { RequestOrder } from '../../../../src/core/scanner/engine/request-order.js';
import type { Priority, Task } from '../../../../src/core/scanner/engine/step.js';
import { TimeLeft } from '../../../../src/core/scanner/engine/time-left.js';

describe('the order of requests', () => {
  /** Two tasks that each want to send 200 requests, 20 at a time. Gives the priorities in the order of sending. */
  async function race(isShared: boolean): Promise<Priority[]> {
    const order = new RequestOrder({
      rates: { rate: null, connectRate: null, globalRate: null },
      concurrency: 4,
    });
    if (isShared) order.share();
    const sent: Priority[] = [];
    const senders = (['first', 'last'] as const).flatMap((priority) => {
      const task = { priority };
      return Array.from({ length: 20 }, async () => {
        for (let count = 0; count < 10; count++) {
          const release = await order.of('host').take(task, new AbortController().signal);
          sent.push(priority);
          await setImmediate();
          release();
        }
      });
    });
    await Promise.all(senders);
    return sent.slice(0, 150);
  }

  test('the last work waits while the first keeps the host busy', async () => {
    expect(await race(false)).not.toContain('last');
  });

  test('once time runs short, it gets a share', async () => {
    expect((await race(true)).filter((priority) => priority === 'last').length).toBeGreaterThan(20);
  });

  test.each([
    { rate: 150, elapsedMs: 1, width: 3 },
    { rate: 150, elapsedMs: 200, width: 50 },
    { rate: null, elapsedMs: 1, width: 10 },
  ])('at a rate of $rate and $elapsedMs ms, $width are in flight', ({ rate, elapsedMs, width }) => {
    const order = new RequestOrder({
      rates: { rate, connectRate: null, globalRate: null },
      concurrency: null,
    });
    const [turns, { signal }] = [order.of('host'), new AbortController()];
    turns.noteResponse({ elapsedMs } as never);
    const taken = Array.from({ length: 70 }, () => turns.take({}, signal));
    expect(taken.filter((turn) => !(turn instanceof Promise))).toHaveLength(width);
  });
});

describe('the time left', () => {
  const [crawl, cheap, costly] = ['web_crawl', 'xss_scan', 'vuln_scan'].map(
    (step) => ({ step, concurrency: { total: 1, perHost: 1 } }) as Task<unknown>,
  );

  function run(timeLeft: TimeLeft, task: Task<unknown>, requests: number): void {
    timeLeft.started(task);
    timeLeft.of(task).sent += requests;
    timeLeft.of(task).done++;
    timeLeft.ended(task);
  }

  test('goes by what the remaining units cost, not by their number', () => {
    const timeLeft = new TimeLeft(() => false);
    for (let count = 0; count < 100; count++) timeLeft.opened({ task: cheap!, size: 1 });
    for (let count = 0; count < 11; count++) timeLeft.opened({ task: costly!, size: 1 });
    expect(timeLeft.sample(0)).toBeNull();
    for (let count = 0; count < 100; count++) run(timeLeft, cheap!, 1);
    run(timeLeft, costly!, 100);
    expect(timeLeft.sample(4000)).toBe(20_000);
  });

  test('is unknown while the crawl grows fast', () => {
    const timeLeft = new TimeLeft((task) => task === crawl);
    const afterFinding = (pages: number, atMs: number) => {
      for (let count = 0; count < pages; count++) timeLeft.opened({ task: crawl!, size: 1 });
      run(timeLeft, crawl!, 1);
      return timeLeft.sample(atMs);
    };
    expect([afterFinding(10, 0), afterFinding(30, 3000), afterFinding(1, 6000)]).toEqual([
      null,
      null,
      expect.any(Number),
    ]);
  });
});
