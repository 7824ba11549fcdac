import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { links, site, wordPaths } from '../labs/servers.js';
import { manyFlaws, nucleiLines } from '../labs/tool-reports.js';
import { Cli } from '../support/cli.js';
import { programPath } from '../support/programs.js';
import { atEnd } from '../support/resources.js';
import { serverProcess } from '../support/server.js';
import type { Ratio } from './timing.js';

const ROUNDS = 3;
const NEXT_FRAME = 'await new Promise(requestAnimationFrame)';

/** Milliseconds a frame, while each frame brings a screen of new rows. */
function scrollTime(page: Page, box: string): Promise<number> {
  return page.evaluate(`(async () => {
    const box = document.querySelector('${box}');
    const startedAt = performance.now();
    for (let frame = 1; frame <= 60; frame++) {
      box.scrollTop = (frame * box.clientHeight) % (box.scrollHeight - box.clientHeight);
      ${NEXT_FRAME};
    }
    return (performance.now() - startedAt) / 60;
  })()`);
}

/** Milliseconds from a click on a severity to the frame that shows the new count. */
async function filterTime(page: Page): Promise<number> {
  await page.getByRole('button', { name: /^Severity:/ }).click();
  await page.getByRole('menu').waitFor();
  return page.evaluate(`(async () => {
    const count = () => document.querySelector('[role=tabpanel] [role=status]').textContent;
    const startedAt = performance.now();
    for (let click = 0; click < 10; click++) {
      const before = count();
      document.querySelector('[role=menuitemcheckbox]').click();
      do ${NEXT_FRAME}; while (count() === before);
    }
    return (performance.now() - startedAt) / 10;
  })()`);
}

export async function dashboardRatios(): Promise<Ratio[]> {
  const cli = new Cli();
  const imported = async (count: number): Promise<string> => {
    const file = join(cli.cwd, `${count}.jsonl`);
    writeFileSync(file, nucleiLines(manyFlaws(count)).replaceAll('example.test', `of${count}.test`));
    return JSON.parse((await cli.run(['import', file, '-f', 'json'])).stdout).scan.id;
  };
  const crawled = async (count: number): Promise<string> => {
    const { origin } = await site({ '/': links(...wordPaths(count)), '*': { status: 204 } });
    const report = await cli.scan([origin, '--steps', 'web_crawl', '--no-browser', '--max-pages', 2 * count]);
    assert.ok(report.urls.length >= count);
    return report.scan.id;
  };
  const imports = [await imported(10_000), await imported(100)];
  const crawls = [await crawled(20_000), await crawled(200)];

  const { url, link } = await serverProcess(cli.home);
  const browser = await chromium.launch({
    executablePath: programPath('chromium'),
    args: ['--disable-quic', '--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  atEnd(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: 'reduce' });
  await page.goto(/http\S+/.exec(link)![0]);
  await page.waitForURL(/dashboard/);

  const ratios: Ratio[] = [
    { what: 'A frame of scrolling 10,000 findings', peer: '100', ours: 0, theirs: 0, goal: 1.5 },
    { what: 'Filtering 10,000 findings', peer: '100', ours: 0, theirs: 0, goal: 2 },
    { what: 'A frame of scrolling a log of 20,000 lines', peer: '200', ours: 0, theirs: 0, goal: 1.5 },
  ];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [size, side] of (['ours', 'theirs'] as const).entries()) {
      await page.goto(new URL(`/results/${imports[size]}`, url).href);
      await page.locator('tr[data-index]').first().waitFor();
      const times = [await scrollTime(page, 'div:has(> table)'), await filterTime(page)];
      await page.goto(new URL(`/scanner?scan=${crawls[size]}`, url).href);
      await page.getByText(/SCAN\s+COMPLETED/).waitFor();
      times.push(await scrollTime(page, '[role=log]'));
      for (const [index, ratio] of ratios.entries()) ratio[side] += times[index]! / ROUNDS;
    }
  }
  return ratios;
}
