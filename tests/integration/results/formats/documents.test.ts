import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import MarkdownIt from 'markdown-it';
import { chromium } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { BLANK_DRAFT, type Draft } from '../../../../src/core/shared/contracts/draft.js';
import type { Report } from '../../../../src/core/shared/contracts/report.js';
import { demoReport, rendered, textOfDocx, textOfPdf } from '../../../support/formats.js';
import { lacks, programPath } from '../../../support/programs.js';
import {
  analysisFor,
  filledWith,
  inEveryState,
  MARKUP,
  SCRIPTS,
  withFindings,
  withManyFindings,
} from '../../../support/report-variants.js';
import { scratchFolder } from '../../../support/resources.js';

const demo = await demoReport();
const lacksPoppler = lacks('pdftotext');

type DocumentFormat = 'text' | 'markdown' | 'html' | 'pdf' | 'docx';

async function pageOf(report: Report, format: 'markdown' | 'html', draft?: Draft) {
  const source = String(await rendered(report, format, draft));
  return parseDocument(
    format === 'html' ? source : new MarkdownIt({ html: true, linkify: true }).render(source),
  );
}

/** What a reader sees, on one line. */
async function wordsOf(report: Report, format: DocumentFormat, draft?: Draft): Promise<string> {
  if (format === 'docx') return textOfDocx(await rendered(report, format, draft));
  if (format === 'pdf')
    return (await textOfPdf(await rendered(report, format, draft), '-raw')).replace(/\s+/g, ' ');
  if (format === 'text') return String(await rendered(report, format, draft)).replace(/\s+/g, ' ');
  const texts = DomUtils.filter(({ type }) => type === 'text', await pageOf(report, format, draft));
  return texts.map(DomUtils.textContent).join(' ').replace(/\s+/g, ' ');
}

/** The text in every field that an author can fill. */
function draftOf(report: Report, text: string): Draft {
  const written = { text, by: text, at: report.scan.created_at };
  const wording = { title: written, description: written, advice: written, cause: written };
  return {
    ...BLANK_DRAFT,
    texts: { title: written, classification: written, summary: written },
    findings: Object.fromEntries(report.findings.map(({ fingerprint }) => [fingerprint, wording])),
  };
}

describe.each<DocumentFormat>(['text', 'markdown', 'html', 'pdf', 'docx'])('%s', (format) => {
  const check = test.skipIf(format === 'pdf' && lacksPoppler);

  check('holds every finding with its proof and fix, the scope and the limits', async () => {
    const words = await wordsOf({ ...demo, scope: { ...demo.scope, excluded: ['/admin'] } }, format);
    for (const { id, title, location } of demo.findings) {
      for (const part of [id, title, location]) expect(words).toContain(part);
    }
    const { evidence, remediation } = demo.findings[0]!;
    for (const part of [evidence.summary, evidence.command, remediation, 'PracticeServer', 'HTTP/1.1 500'])
      expect(words).toContain(part);
    expect(words).toMatch(/Excluded:? \/admin.*These tests were not run: .*Subdomain Discovery/);
    expect(words).toMatch(/DOM XSS was not tested.*No advisory data was used/);
    expect(words).not.toMatch(/incomplete\.|\bAI\b|parapet retest|--(?:submit|no-browser|wordlist)/);
  });

  check('counts only open findings, and tells where the others stand', async () => {
    const words = await wordsOf(inEveryState(demo), format);
    for (const part of [
      '5 open findings: 4 critical and 1 low.',
      '1 found earlier and not retested',
      'Not counted: 1 resolved, 1 resolved but not verified, 1 accepted, 1 marked as false positive.',
      'Open, not retested',
      'The host did not answer',
      'Resolved, not verified',
      'Accepted until 2099-06-30',
      'Changed from critical to low: Only on the intranet',
      'Until 2099-01-31: Fix is under review',
      'web-team',
    ])
      expect(words).toContain(part);
  });

  check('an incomplete scan without findings does not look clean', async () => {
    const scan = { ...demo.scan, status: 'failed' as const, reason: 'Nothing answered' };
    const gap = { step: 'web_crawl', checks: [], status: 'failed', reason: 'Timed out' } as const;
    const coverage = [...'abcde'].map((name) => ({ ...gap, checks: [], place: `${name}.test` }));
    const words = await wordsOf({ ...demo, scan, coverage, findings: [] }, format);
    expect(words).toMatch(
      /not everything was tested.*Unknown.*Testing is incomplete\. Failed: Nothing answered\./,
    );
    expect(words).toMatch(/Timed out Web Crawling a\.test, b\.test, c\.test and 2 more/);
  });

  check("gives the advisories' age, and names the model that wrote a summary", async () => {
    const updated_at = new Date(Date.parse(demo.scan.finished_at!) - 9 * 86_400_000).toISOString();
    const analysis = analysisFor(demo, 'Bind every value.', 'llama3');
    const words = await wordsOf({ ...demo, analysis, advisories: [{ name: 'KEV', updated_at }] }, format);
    expect(words).toContain(`KEV of ${updated_at.slice(0, 10)} (9 days old)`);
    expect(words).toMatch(/written by a language model, llama3.*8\.4 of 10.*Bind every value/);
  });

  check('markup and controls in every field stay text', async () => {
    const words = await wordsOf(filledWith(demo, MARKUP), format);
    expect(words).toContain('<script src="//planted.invalid/s"></script>');
    expect(words).toContain('\\x1b[2J\\x00\\u202e');
    expect(words).not.toMatch(/[\p{Cc}\u202e]/u);
    const authored = await wordsOf(demo, format, draftOf(demo, MARKUP));
    expect(authored).toContain('<script src="//planted.invalid/s"></script>');
    expect(authored).not.toMatch(/[\p{Cc}\u202e]/u);
  });
});

test.each(['markdown', 'html'] as const)('%s gets no element and no link from a field', async (format) => {
  const shapeOf = async (text: string, isAuthored = false) =>
    DomUtils.findAll(
      ({ name }) => !['p', 'br', 'bdi', 'code'].includes(name),
      await (isAuthored ? pageOf(demo, format, draftOf(demo, text)) : pageOf(filledWith(demo, text), format)),
    ).map(({ name, attribs }) => [name, attribs.href, attribs.src]);
  for (const isAuthored of [false, true])
    expect(await shapeOf(MARKUP, isAuthored)).toEqual(
      await shapeOf(`plain ${'word '.repeat(40)}`, isAuthored),
    );
});

test.skipIf(lacks('chromium'))('HTML is styled, loads nothing, runs nothing and fits a phone', async () => {
  const file = join(scratchFolder(), 'report.html');
  const html = String(await rendered(filledWith(demo, `${MARKUP}${'x'.repeat(3000)}`), 'html'));
  writeFileSync(file, html.replace('</body>', '<script>document.title = "ran"</script></body>'));
  const browser = await chromium.launch({ executablePath: programPath('chromium') });
  try {
    const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
    const requested: string[] = [];
    page.on('request', (request) => requested.push(request.url()));
    await page.goto(pathToFileURL(file).href);

    expect(requested).toEqual([pathToFileURL(file).href]);
    expect(await page.title()).toMatch(/^Security Report/);
    expect(await page.locator('.ring path').count()).toBe(2);
    expect(await page.evaluate('getComputedStyle(document.querySelector(".tiles")).display')).toBe('grid');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  } finally {
    await browser.close();
  }
});

describe.skipIf(lacksPoppler)('PDF', () => {
  const titled = (titles: string[]) =>
    withFindings(
      demo,
      titles.map((title) => ({
        title,
        description: title,
        evidence: { summary: '', exchanges: [], command: title },
      })),
    );

  test('text in any script is drawn from its own glyphs, and reads back', async () => {
    const pdf = await rendered(titled(Object.values(SCRIPTS)), 'pdf');
    const text = await textOfPdf(pdf);
    // As a title, a description and a command, which each have their own fonts.
    for (const sample of Object.values(SCRIPTS)) expect(text.split(sample).length, sample).toBeGreaterThan(3);
    // A missing glyph's placeholder is mapped to U+FFFD, and keeps the real text beside it.
    expect(mappedCharactersOf(pdf)).not.toContain('fffd');
    const unknown = await rendered(titled(['தமிழ்']), 'pdf');
    expect(mappedCharactersOf(unknown)).toContain('fffd');
    expect(await textOfPdf(unknown)).toContain('தமிழ்');
  });

  test('right-to-left words go from the right, and an id among them keeps its order', async () => {
    const boxes = await textOfPdf(
      await rendered(titled(['ראשון CVE-2021-44228 אחרון']), 'pdf'),
      '-bbox',
      '-f',
      '3',
    );
    const leftOf = (word: string) => Number(boxes.match(new RegExp(`xMin="([\\d.]+)"[^>]*>${word}<`))![1]);
    // With their boxes, words come as they are drawn.
    const [first, last] = ['ראשון', 'אחרון'].map((word) => [...word].reverse().join(''));
    expect(leftOf(first!)).toBeGreaterThan(leftOf('CVE-2021-44228'));
    expect(leftOf(last!)).toBeLessThan(leftOf('CVE-2021-44228'));
  });

  test('no mix of scripts and marks breaks it, and no word leaves the page', async () => {
    const blocks = [0x300, 0x590, 0x600, 0x900, 0xe00, 0x1100, 0x2000, 0x3000, 0xfe00, 0x1f600];
    const unit = fc
      .tuple(fc.constantFrom(...blocks), fc.nat(127))
      .map(([start, offset]) => String.fromCodePoint(start + offset));
    const mixes = fc.sample(fc.string({ unit, minLength: 40, maxLength: 60 }), { numRuns: 30, seed: 1 });
    const report = titled([...mixes, `https://example.com/${'W'.repeat(5000)}`]);
    const boxes = await textOfPdf(await rendered(report, 'pdf'), '-bbox');
    const edges = (name: string) =>
      [...boxes.matchAll(new RegExp(`${name}="([-\\d.]+)"`, 'g'))].map(([, at]) => Number(at));
    expect(Math.max(...edges('xMax'))).toBeLessThan(552);
    expect(Math.max(...edges('yMax'))).toBeLessThan(815);
  });

  test('words read back whole after more different ones than are kept laid out', async () => {
    const words = Array.from({ length: 1500 }, (_, index) => `${'w'.repeat(36)}${1000 + index}`);
    const commands = Array.from({ length: 10 }, (_, index) =>
      words.slice(150 * index, 150 * index + 150).join(' '),
    );
    const changes = commands.map((command) => ({ evidence: { summary: '', exchanges: [], command } }));
    const text = await textOfPdf(await rendered(withFindings(demo, changes), 'pdf'), '-raw');
    expect(text.match(/w{36}\d+/g)?.sort()).toEqual(words);
  });

  test('the summary is one page, however long the titles', async () => {
    const long = demo.findings.map((one) => ({
      ...one,
      title: one.title.repeat(20),
      description: 'Harm. '.repeat(200),
    }));
    const report = {
      ...demo,
      findings: [...long, ...inEveryState(demo).findings],
      scan: { ...demo.scan, status: 'cancelled' as const },
    };
    const pages = (await textOfPdf(await rendered(report, 'pdf'), '-raw')).split('\f');
    expect(pages[1]).toMatch(/^Summary.*further\sflaws/s);
    expect(pages[2]).toMatch(/^Findings/);
  });

  test('a long report lacks no finding, and its contents name the right pages', async () => {
    const report = withManyFindings(demo, 200);
    const pages = (await textOfPdf(await rendered(report, 'pdf'), '-raw')).split('\f').slice(0, -1);
    expect(new Set(pages.join().match(/finding\d+/g)).size).toBe(200);
    const [, number] = /Services and Software (\d+)/.exec(pages[0]!)!;
    expect(pages[Number(number) - 1]).toContain('Services and Software');
    expect(pages.at(-1)).toContain(`Page ${pages.length} of ${pages.length}`);
  });
});

/** The character maps of the embedded fonts. */
function mappedCharactersOf(pdf: Buffer): string {
  const streams = [...pdf.toString('latin1').matchAll(/FlateDecode[^>]*>>\nstream\n(.*?)\nendstream/gs)];
  const texts = streams.map(([, data]) => inflateSync(Buffer.from(data!, 'latin1')).toString('latin1'));
  return texts.filter((text) => text.includes('beginbfrange')).join();
}
