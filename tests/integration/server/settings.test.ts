import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { HostClocks } from '../../../src/core/scanner/engine/host-clocks.js';
import { site } from '../../labs/servers.js';
import { finished, type Member, type TestServer, testServer } from '../../support/server.js';

let server: TestServer;
let admin: Member;
beforeAll(async () => {
  server = await testServer();
  admin = await server.user({ role: 'admin' });
});

describe('the scan time-out', () => {
  afterEach(() => void vi.useRealTimers());

  it('ends the work on a slow host, and leaves a gap that can be resumed', async () => {
    let served = 0;
    const slow = await site({
      '*': (_url, _request, response) => {
        const next = 'abcdefghijklmnopqrstuvwxyz'.slice(0, 1 + (served++ % 26));
        setTimeout(
          () => response.setHeader('content-type', 'text/html').end(`<a href="/${next}">On</a>`),
          400,
        );
        return undefined;
      },
    });
    await server.set({ scan_timeout: 1 });
    const order = { target: slow.origin, modules: ['web_crawl'], browser: false };
    const scan = await finished(admin, await admin.call('startScan', order));
    expect(scan).toMatchObject({ status: 'partial_success', resumable: true });
    expect(scan.reason).toContain('The time limit of 1 s for a host was reached');
  });

  it('counts for each host apart, and only while it is worked on', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    const clocks = new HostClocks(10, new AbortController().signal);
    const work = (host: string, seconds: number) =>
      clocks.time(host, async () => void vi.advanceTimersByTime(seconds * 1000));
    const outOfTime = () => ['a', 'b'].filter((host) => clocks.signalOf(host).aborted);
    await work('a', 6);
    await work('b', 9);
    expect(outOfTime()).toEqual([]);
    await work('a', 5);
    expect(outOfTime()).toEqual(['a']);
  });
});
