import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type Browser, chromium, type Page, type Request } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { programPath } from './programs.js';
import { atEnd } from './resources.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 720 };

let started: Promise<Browser> | undefined;

function launch(): Promise<Browser> {
  if (!started) {
    atEnd(async () => {
      await (await started)?.close();
      started = undefined;
    });
  }
  started ??= chromium.launch({
    executablePath: programPath('chromium'),
    args: ['--disable-quic', '--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  return started;
}

export interface Tab {
  page: Page;
  /** Goes to a path of the dashboard, and waits until nothing on it is loading. */
  go(path: string): Promise<void>;
  /** The path and query that it shows, without the dashboard's prefix. */
  path(): string;
  /** Waits for a text, such as `'Access Denied'`, to be visible. */
  sees(text: string | RegExp): Promise<void>;
  /** Waits for the toast with this title, and gives its whole text. */
  toast(title: string): Promise<string>;
  /** Clicks the button, link, tab or menu item with exactly this name. */
  press(name: string | RegExp): Promise<void>;
  /** Fills in controls by their labels. */
  fill(fields: Record<string, string>): Promise<void>;
  /** Chromium logs every refused request as an error. A test that provokes one allows it by a pattern. */
  allow(problem: RegExp): void;
  /**
   * Fails on a serious accessibility problem, or a page wider than its window.
   * With SCREENSHOTS set to a folder, it does so in both themes and at both widths, and saves a picture of each.
   */
  inspect(name: string): Promise<void>;
}

/**
 * A fresh browser profile for the running test, which fails on a console error, an uncaught error, a violation
 * of the content security policy, a request to another host, or a serious accessibility problem on its last page.
 */
export async function openTab(
  baseUrl: string,
  options: { viewport?: typeof DESKTOP; colorScheme?: 'light' | 'dark' } = {},
): Promise<Tab> {
  const base = baseUrl.replace(/\/$/, '');
  const context = await (await launch()).newContext({
    viewport: DESKTOP,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(30_000);
  const problems: string[] = [];
  const allowed: RegExp[] = [];
  context.on('console', (message) => {
    const wasOvertaken = message.text().includes('status of 401') && overtaken.delete(message.location().url);
    if (message.type() === 'error' && !wasOvertaken)
      problems.push(`${message.text()} at ${message.location().url}`);
  });
  context.on('weberror', (error) => problems.push(String(error.error().stack)));
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(base).origin) problems.push(`Asked for ${request.url()}`);
  });
  // A sign-out may overtake a call that is on its way, which is then rightly refused.
  const underWay = new Set<Request>();
  const overtaken = new Set<string>();
  context.on('request', (request) => {
    const all = [...underWay.add(request)].map((one) => one.url());
    if (all.some((url) => url.includes('/auth/v1/logout'))) for (const url of all) overtaken.add(url);
  });
  context.on('requestfinished', (request) => underWay.delete(request));
  context.on('requestfailed', (request) => underWay.delete(request));
  // A violation that a script catches reaches no console.
  await context.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
    console.error('CSP violation: ' + event.violatedDirective + ' ' + event.blockedURI + ' in ' + event.sourceFile))`);

  const page = await context.newPage();
  page.on('dialog', (dialog) => {
    // The browser's own question, before a page with an unsaved form is left.
    if (dialog.type() === 'beforeunload') return void dialog.accept();
    problems.push(`A script opened a dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  onTestFinished(async ({ task }) => {
    try {
      if (task.result?.state === 'fail') console.error(page.url(), await page.innerText('body'));
      else if (page.url().startsWith(base)) problems.push(...(await seriousProblemsOf(page)));
    } finally {
      await context.close();
    }
    expect(problems.filter((problem) => !allowed.some((pattern) => pattern.test(problem)))).toEqual([]);
  });

  return {
    page,
    go: async (path) => {
      await page.goto(base + path);
      await settled(page);
    },
    path: () => page.url().slice(base.length) || '/',
    sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    toast: (title) => page.locator('[data-toast]', { hasText: title }).innerText(),
    press: async (name) => {
      const [first, ...rest] = (['button', 'link', 'tab', 'menuitem', 'menuitemradio'] as const).map((role) =>
        page.getByRole(role, { name, exact: true }),
      );
      await rest
        .reduce((all, each) => all.or(each), first!)
        .first()
        .click();
    },
    fill: async (fields) => {
      for (const [label, value] of Object.entries(fields))
        await page.getByLabel(label, { exact: true }).last().fill(value);
    },
    allow: (problem) => allowed.push(problem),
    inspect: (name) => (process.env.SCREENSHOTS ? photograph(page, name) : assertSound(page, name)),
  };
}

export async function settled(page: Page): Promise<void> {
  await page.locator('.parapet:not(:has([data-loading]))').waitFor();
}

async function seriousProblemsOf(page: Page): Promise<string[]> {
  if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(AXE);
  // A colour that is still changing would be judged half way.
  await page.evaluate(
    'document.getAnimations().filter((each) => each.transitionProperty).forEach((each) => each.finish())',
  );
  const { violations } = await page.evaluate<any>("axe.run({ resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }: any) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }: any) => nodes.map((node: any) => `${id}: ${node.html} ${node.failureSummary}`));
}

async function assertSound(page: Page, name: string): Promise<void> {
  await settled(page);
  expect.soft(await seriousProblemsOf(page), name).toEqual([]);
  const overflow = await page.evaluate('document.documentElement.scrollWidth - innerWidth');
  expect.soft(overflow, `how much wider than its window ${name} is`).toBeLessThanOrEqual(0);
}

async function photograph(page: Page, name: string): Promise<void> {
  const before = page.viewportSize() ?? DESKTOP;
  const flipTheme = `for (const element of [document.documentElement, document.querySelector('.parapet')])
    for (const theme of ['light', 'dark']) element.classList.toggle(theme)`;
  for (const viewport of [DESKTOP, PHONE]) {
    await page.setViewportSize(viewport);
    for (let turn = 0; turn < 2; turn++) {
      const theme = (await page.locator('.parapet.dark').count()) ? 'dark' : 'light';
      const variant = `${name}-${theme}-${viewport.width}`;
      await assertSound(page, variant);
      await page.evaluate('scrollTo(0, 0)');
      const fullPage = (await page.getByRole('dialog').count()) === 0;
      await page.screenshot({ path: join(process.env.SCREENSHOTS!, `${variant}.png`), fullPage });
      await page.evaluate(flipTheme);
    }
  }
  await page.setViewportSize(before);
}
