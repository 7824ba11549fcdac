import { expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { HARDENED, links, site } from '../../../labs/servers.js';
import { findingsOf } from '../../../support/reports.js';

test('a weakness of an origin is one finding, with its places and its proof', async () => {
  const page = { headers: { 'set-cookie': 'sid=s3cr3t-value; SameSite=Lax' }, body: links('/a', '/b') };
  const { origin } = await site({ '/': page, '/a': page, '/b': page });
  const report = await scan(origin);

  const places = [`${origin}/`, `${origin}/a`, `${origin}/b`];
  expect(findingsOf(report, 'missing-content-security-policy')).toMatchObject([
    { location: `${origin}/`, places },
  ]);
  const [finding] = findingsOf(report, 'cookie-without-httponly');
  expect(finding).toMatchObject({
    parameter: 'sid',
    places,
    cwe: [1004],
    evidence: { command: `curl -sig ${origin}/` },
  });
  expect(finding!.evidence.exchanges[0]!.response).toContain('set-cookie: sid=[redacted]; SameSite=Lax');
});

test('a hardened site has no finding', async () => {
  const lab = await site(
    { '/': { headers: HARDENED, body: links('/a') }, '*': { headers: HARDENED, body: '<p>More</p>' } },
    { tls: await certificate() },
  );
  const report = await scan(lab.origin, { steps: ['web_crawl'] });
  expect([report.findings, report.scan.status]).toEqual([[], 'completed']);
});
