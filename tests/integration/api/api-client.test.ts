import { expect, test } from 'vitest';
import { ApiClient, type ClientOptions, EnterpriseClient, ScannerClient } from '../../../src/index.js';
import { freePort } from '../../labs/ports.js';
import { redirect, site, typed } from '../../labs/servers.js';
import { atEnd } from '../../support/resources.js';

const HEALTHY = typed('application/json', '{"status":"ok","version":"9","added_later":1}');

function open<Client extends ApiClient>(
  Kind: new (options: ClientOptions) => Client,
  baseUrl: string,
  options = {},
): Client {
  const client = new Kind({ baseUrl, token: 'made-up', ...options });
  atEnd(() => client.close());
  return client;
}

test('each service words its errors in its own way', async () => {
  const { origin } = await site({ '*': { status: 404, body: 'gone' } });
  await expect(open(ScannerClient, origin).getStatus('a')).rejects.toMatchObject({
    message: 'API Error: 404 Not Found - gone',
    status: 404,
  });
  await expect(open(EnterpriseClient, origin).getScans()).rejects.toThrow(
    'Enterprise API Error: 404 Not Found - gone',
  );
});

test('a server that is down, silent or something else is named as such', async () => {
  const [silent, other] = [await site({ '*': () => undefined }), await site({ '*': '<html>' })];
  const health = (url: string) => open(ApiClient, url, { timeoutMs: 200 }).call('getHealth', {});

  await expect(health(`http://127.0.0.1:${await freePort()}`)).rejects.toThrow(
    /^Cannot connect to backend server\..*ECONNREFUSED/,
  );
  await expect(health(silent.origin)).rejects.toThrow(/^Cannot connect.*Timeout/);
  await expect(open(ApiClient, other.origin).call('getHealth', {})).rejects.toThrow(
    'Network error or unexpected response format',
  );
  expect(() => new ApiClient({ baseUrl: 'ftp://a.test' })).toThrow('http://');
});

test('a read is tried again after a passing failure, and a write is not', async () => {
  let failures = 2;
  const lab = await site({
    '/prefix/api/v1/health': (_url, request) =>
      failures-- > 0 ? (failures ? { status: 503 } : void request.socket.destroy()) : HEALTHY,
    '/prefix/scan': { status: 503 },
    '/prefix/api/v1/scans': (_url, request) => void request.socket.destroy(),
  });
  const client = open(ScannerClient, `${lab.origin}/prefix/`);

  expect(await client.call('getHealth', {})).toEqual({ status: 'ok', version: '9', added_later: 1 });
  await expect(client.startScan({ target: 'a.test' })).rejects.toMatchObject({ status: 503 });
  await expect(client.call('startScan', { target: 'a.test' })).rejects.toThrow('Cannot connect');
  expect(lab.requests.map(({ method }) => method)).toEqual(['GET', 'GET', 'GET', 'POST', 'POST']);
});

test('a token follows no redirect, and a download names no folder', async () => {
  const elsewhere = await site({ '*': HEALTHY });
  const headers = { 'content-disposition': "attachment; filename*=UTF-8''..%2F..%2Fa.txt" };
  const lab = await site({ '/scan/file/a/b': { headers }, '*': redirect(elsewhere.origin) });
  const client = open(ScannerClient, lab.origin);

  await expect(client.getActiveScans()).rejects.toMatchObject({ status: 302 });
  expect(elsewhere.connections).toBe(0);
  expect((await client.getFile('a', 'b')).name).toBe('a.txt');
});
