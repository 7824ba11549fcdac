import { describe, expect, test } from 'vitest';
import { Scope } from '../../../../src/core/platform/net/scope.js';
import { scan } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { links, redirect, site, tcpLab, typed } from '../../../labs/servers.js';

const REASON = expect.stringContaining('A printer would print');

/** The ports are fixed, so each test has a loopback address of its own. */
async function printer(host: string, port: number, greeting = '') {
  const printed: Buffer[] = [];
  await tcpLab((socket) => socket.on('data', (data) => printed.push(data)).write(greeting), { host, port });
  return () => Buffer.concat(printed).toString('latin1');
}

test('the printer ports are 515 and 9100 to 9116, and may still be connected to', () => {
  const none = { include: [], exclude: [], allow: [], allowRestricted: [], authorized: [] };
  const scope = new Scope({ ...none, targets: ['a.test', 'http://b.test:9100/'] });
  const ports = Array.from({ length: 65_535 }, (_, index) => index + 1);

  expect(ports.filter((port) => scope.check({ host: 'a.test', port }))).toEqual([
    515,
    ...ports.slice(9099, 9116),
  ]);
  expect(ports.filter((port) => scope.checkConnect({ host: 'a.test', port }))).toEqual([]);
});

describe.concurrent('a printer port gets no bytes', () => {
  test('from any step, link, form, script or redirect, and coverage says so', async ({ expect }) => {
    const host = '127.0.91.1';
    const printed = await printer(host, 9112);
    const at = `${host}:9112`;
    const own = await site(
      {
        '/': `${links(`http://${at}/link`, `https://${at}/secure`, '/away')}<script src="/app.js"></script>
          <form action="http://${at}/form"><input name="q"></form>`,
        '/away': redirect(`http://${at}/redirect`),
        '/app.js': typed('text/javascript', `fetch("http://${at}/script")`),
      },
      { host },
    );
    const report = await scan(host, { ports: `9112,${own.port}`, offline: true });

    expect(printed()).toBe('');
    expect(report.scan.status).toBe('completed');
    expect(report.ports).toContainEqual(expect.objectContaining({ port: 9112, service: 'unknown' }));
    const skipped = report.coverage.filter(({ status }) => status === 'skipped');
    for (const place of [at, `http://${at}/link`, `http://${at}/redirect`])
      expect(skipped).toContainEqual(expect.objectContaining({ place, reason: REASON }));
  });

  test('when it greets as a service that has checks, or is waited for', async ({ expect }) => {
    const host = '127.0.91.2';
    const printed = await printer(host, 9100, '220 (vsFTPd 3.0.3)\r\n');
    const report = await scan(`${host}:9100`, {
      steps: ['port_scan', 'ssl_analysis', 'network_penetration'],
      wait: 5,
    });

    expect(printed()).toBe('');
    expect(report.ports).toMatchObject([{ service: 'ftp' }]);
    expect(report.coverage.filter(({ step }) => step !== 'port_scan')).toMatchObject(
      Array(3).fill({ status: 'skipped', reason: REASON }),
    );
  });

  test("when a target's first redirect leads there, which leaves the scan incomplete", async ({ expect }) => {
    const host = '127.0.91.3';
    const printed = await printer(host, 9116);
    const own = await site({ '/': redirect(`https://${host}:9116/`) }, { host });
    const report = await scan(own.origin, { steps: ['web_crawl', 'ssl_analysis'] });

    expect(printed()).toBe('');
    expect(report.scan).toMatchObject({ status: 'partial_success', reason: REASON });
  });
});

test('a URL that is a target says that a web server listens there, and on that port alone', async () => {
  const host = '127.0.91.4';
  const printed = await printer(host, 9101);
  const pages = { '/': links('/metrics', `http://${host}:9101/`), '/metrics': 'up 1' };
  const exporter = await site(pages, { host, port: 9100, tls: await certificate() });
  const report = await scan(exporter.origin, { scope: [host], steps: ['web_crawl', 'ssl_analysis'] });

  expect(exporter.paths()).toContain('/metrics');
  expect(report.tls).toMatchObject([{ port: 9100 }]);
  expect(printed()).toBe('');
});
