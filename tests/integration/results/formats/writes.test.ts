import { describe, expect, test } from 'vitest';
import { groupWrites } from '../../../../src/core/results/scans/sent-writes.js';
import { REPORT_FORMATS } from '../../../../src/core/shared/catalogue/formats.js';
import { ScanView } from '../../../../src/core/shared/contracts/scan-view.js';
import { leftoverSchema, type Observation, summariseWithheld } from '../../../../src/index.js';
import {
  gitlabReportOf,
  junitCasesOf,
  rendered,
  sarifRunOf,
  textOfDocx,
  textOfPdf,
} from '../../../support/formats.js';
import { madeFinding, madeReport } from '../../../support/made-reports.js';
import { lacks } from '../../../support/programs.js';
import { madeWithheld, madeWrite } from '../../../support/writes.js';

const SIGN_OUT = madeWithheld({
  id: 'out',
  method: 'GET',
  url: 'https://shop.example.com/out',
  code: 'sign-out',
  reason: 'It signs out',
  fields: [],
  allow_with: null,
});
const NOTICE =
  '2 requests that may change data were withheld, and not tested. Allow 1 of them with --submit PATTERN or --allow-writes.';
const OLD_ENTRY = leftoverSchema.parse({
  method: 'POST',
  url: 'https://shop.example.com/old',
  marker: 'parapet',
});
const withheld = [madeWithheld(), SIGN_OUT];
const cleanup = [
  OLD_ENTRY,
  madeWrite({ status: 500 }, 1),
  madeWrite({ status: null }, 2),
  madeWrite({ restores: true }, 3),
];
const report = madeReport([madeFinding()], { withheld, cleanup });

async function wordsOf(...[subject, format]: Parameters<typeof rendered>): Promise<string> {
  const content = await rendered(subject, format);
  if (format === 'docx') return textOfDocx(content);
  const text = format === 'pdf' ? await textOfPdf(content, '-raw') : String(content);
  return text.replace(/\\|<style>.*<\/style>/gs, '').replace(/\s+/g, ' ');
}

describe.each(REPORT_FORMATS.filter((format) => !format.startsWith('json')))('%s', (format) => {
  const check = test.skipIf(format === 'pdf' && lacks('pdftotext'));
  const isDocument = ['text', 'markdown', 'html', 'pdf', 'docx'].includes(format);
  const notice = isDocument ? '2 requests were withheld' : NOTICE;

  check('says how many requests were withheld, and nothing when none was', async () => {
    expect(await wordsOf(report, format)).toContain(notice);
    expect(await wordsOf(madeReport([madeFinding()]), format)).not.toMatch(/withheld|--submit/i);
  });

  if (!isDocument && format !== 'table') return;

  check('says so before the findings, and lists them and what was sent', async () => {
    const words = await wordsOf(report, format);
    expect(words.indexOf(notice)).toBeLessThan(words.lastIndexOf(madeFinding().title));
    expect(words).toMatch(/POST.*\/contact.*name, message.*Nothing shows.*GET.*\/out.*It signs out/);
    expect(words).toMatch(/\/old.*May hold values.*\/profile.*3.*2031-05-04.*500 \(1\).*Own values sent/);
    if (format !== 'table') expect(words).toMatch(/10:15:01.*500.*motto=parapet1.*10:15:02.*no response/);
  });

  check('stays short with 30,000 writes', async () => {
    const many = Array.from({ length: 30_000 }, (_, at) =>
      madeWrite({ url: `https://a.test/${at % 3}` }, at),
    );
    const words = await wordsOf(madeReport([], { cleanup: many }), format);
    expect(words).toContain('30,000 writes');
    expect(words.length).toBeLessThan(60_000);
  });
});

test('the CI formats warn, and stay valid and successful', async () => {
  expect(sarifRunOf(await rendered(report, 'sarif')).invocations[0]).toMatchObject({
    executionSuccessful: true,
    toolExecutionNotifications: expect.arrayContaining([
      { descriptor: { id: 'withheld' }, level: 'warning', message: { text: NOTICE } },
    ]),
  });
  const { scan } = gitlabReportOf(await rendered(report, 'gitlab'));
  expect([scan.status, scan.messages[0]]).toEqual(['success', { level: 'warn', value: NOTICE }]);
  expect(await junitCasesOf(await rendered(report, 'junit'))).toContainEqual(
    expect.objectContaining({ outcome: 'skipped', message: NOTICE }),
  );
});

test('no flag is offered where none would help', () => {
  expect(summariseWithheld([SIGN_OUT])!.message).toMatch(
    /^1 request .* was withheld.* No option sends it\.$/,
  );
  expect(summariseWithheld([madeWithheld({ code: 'form', allow_with: null })])!.message).toMatch(
    /not tested\. No form is sent with --no-forms\.$/,
  );
});

test('a request counts as restored only if that was its last write, and was taken', () => {
  const restored = (...writes: Parameters<typeof madeWrite>[0][]) =>
    groupWrites(writes.map(madeWrite))[0]!.restored;
  expect(restored({}, { restores: true, status: 302 })).toBe(true);
  expect(restored({ restores: true }, {})).toBe(false);
  expect(restored({ values: [{ name: 'comment', value: 'parapet' }] }, { restores: true })).toBe(false);
  expect(restored({}, { restores: true, status: 403 })).toBe(false);
  expect(restored({}, { restores: true, status: null })).toBe(false);
});

test('a monitor logs each request once, and only the first few', () => {
  const view = new ScanView('scan');
  const logged = (observations: Observation[]) =>
    observations.flatMap(
      (observation) =>
        view.apply({ type: 'observation', observation, scan_id: 'scan', seq: 1, at: '' }) ?? [],
    );
  expect(logged(cleanup.slice(1).map((data) => ({ kind: 'leftover', data })))).toEqual([
    { tag: 'write', text: 'POST https://shop.example.com/profile' },
  ]);
  const many = Array.from({ length: 100 }, (_, at) => madeWithheld({ url: `https://a.test/${at}` }));
  expect(logged(many.map((data) => ({ kind: 'withheld', data })))).toHaveLength(20);
});

test("the probes of a URL's own parameters count as writes of that URL", () => {
  const url = 'https://a.test/vote?id=1';
  const writes = [madeWrite({ url }), madeWrite({ url: `${url}%27`, original_url: url })];
  expect(groupWrites(writes)).toMatchObject([{ url, count: 2 }]);
});
