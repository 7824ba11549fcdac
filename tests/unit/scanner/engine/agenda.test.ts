import { expect, test } from 'vitest';
import { Agenda } from '../../../../src/core/scanner/engine/agenda.js';

const [crawl, probe] = [{ id: 'crawl' }, { id: 'probe' }] as any[];

/** One unit of the crawl is running. */
function agendaOf(mayWrite: boolean) {
  const state = { added: [] as unknown[], paused: [] as unknown[], running: 1 };
  const scheduler = {
    add: (unit: unknown) => state.added.push(unit),
    pause: (tasks: unknown[]) => Object.assign(state, { paused: tasks }),
  };
  const [tracker, timeLeft] = [{ tasksProducing: () => [crawl] }, { of: () => state }];
  return { state, agenda: new Agenda(scheduler as any, tracker as any, timeLeft as any, mayWrite) };
}

test('writes wait for a running unit of the crawl, which is then told to end', () => {
  const { state, agenda } = agendaOf(true);
  const write = { task: probe, waitsFor: 'request_template' } as any;
  agenda.add(write);
  agenda.pauseCrawl(() => {});
  expect([state.added, agenda.isOverdue(crawl)]).toEqual([[], false]);
  agenda.hurryCrawl();
  expect([agenda.isOverdue(crawl), agenda.isOverdue(probe)]).toEqual([true, false]);

  state.running = 0;
  agenda.goOnCatchingUp();
  expect(state.added).toEqual([write]);
  agenda.goOnCatchingUp(write);
  expect([state.paused, agenda.isOverdue(crawl)]).toEqual([[], false]);
});

test("reads do not wait for it, and the crawl's own retests do not keep it paused", () => {
  const { state, agenda } = agendaOf(false);
  const units = [{ task: probe }, { task: crawl }] as any[];
  agenda.pauseCrawl(() => {
    for (const unit of units) agenda.add(unit);
  });
  expect([state.added, state.paused]).toEqual([units, [crawl]]);
  agenda.goOnCatchingUp(units[0]);
  expect(state.paused).toEqual([]);
});
