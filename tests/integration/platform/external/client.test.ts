import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import {
  ExternalClient,
  type ExternalRequest,
  type ExternalService,
} from '../../../../src/core/platform/external/client.js';
import { denyExternalAddress } from '../../../../src/core/platform/external/policy.js';
import { certificate } from '../../../labs/certificates.js';
import { jsonResponse } from '../../../labs/language-model.js';
import { type MockResponse, redirect, site } from '../../../labs/servers.js';

const ONLINE = { allowRestricted: [], isOffline: false };
const KEY = 'key-of-the-service-0001';
const signal = new AbortController().signal;

function send(
  baseUrl: string,
  request: Partial<ExternalRequest> = {},
  service: Partial<ExternalService> = {},
) {
  const credentials = { authorization: `Bearer ${KEY}`, 'x-api-key': KEY };
  const client = new ExternalClient(
    { name: 'The feed', baseUrl, credentials, firstPauseMs: 1, ...service },
    ONLINE,
  );
  return client.send({ path: 'data', signal, ...request });
}

function inTurn(...responses: MockResponse[]) {
  return site({ '*': () => (responses.length > 1 ? responses.shift() : responses[0]) });
}

describe('failures', () => {
  test.each([408, 429, 500, 502, 503, 504, 520, 524, 529])('%i is tried again', async (status) => {
    const lab = await inTurn({ status }, 'here');
    expect((await send(`${lab.origin}/v2`)).body.toString()).toBe('here');
    expect(lab.paths()).toEqual(['/v2/data', '/v2/data']);
  });

  test.for([
    { errors: [{ message: 'The reason' }] },
    { messages: [{ type: 'WARN', text: 'The reason' }] },
    { errorCode: 400, title: 'Bad', description: ['The', 'reason'] },
  ])('the reason in %j is passed on', async (body) => {
    await expect(send((await inTurn(jsonResponse(body, 400))).origin)).rejects.toThrow('Request: The reason');
  });

  test('Retry-After is obeyed, and one too long ends the attempts at once', async () => {
    const lab = await inTurn({ status: 429, headers: { 'retry-after': '1' } }, 'here');
    await send(lab.origin);
    expect(lab.requests[1]!.at - lab.requests[0]!.at).toBeGreaterThan(950);

    const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
    const closed = await inTurn({ status: 503, headers: { 'retry-after': tomorrow } });
    await expect(send(closed.origin)).rejects.toThrow(/asks for a wait of 86\d{3} s/);
    expect(closed.requests).toHaveLength(1);
  });

  test("another 4xx is final, and shows the vendor's words without the key", async () => {
    const error = { message: `Bad key ${KEY}, or key-of***0001\u001b[2J` };
    const lab = await inTurn(jsonResponse({ error }, 401, { 'request-id': 'req_7' }));
    await expect(send(lab.origin)).rejects.toMatchObject({
      status: 401,
      message: `The feed at ${lab.origin} failed. HTTP 401 Unauthorized: Bad key [redacted], or …\\x1b[2J (request req_7)`,
    });
    expect(lab.requests).toHaveLength(1);
  });

  test('an HTML error page is not quoted', async () => {
    const lab = await inTurn({ status: 502, body: '<html><h1>Oops</h1></html>' });
    await expect(send(lab.origin)).rejects.toThrow(/after 4 attempts\. HTTP 502 Bad Gateway$/);
  });

  test('a dropped connection, a cut body and a stalled one are tried again', async () => {
    const lab = await site({
      '*': (_, request, response) => {
        const turn = lab.requests.length;
        if (turn === 4) return 'whole';
        if (turn === 1) return void request.socket.destroy();
        response
          .writeHead(200, { 'content-length': 100 })
          .write('half', () => turn === 2 && request.socket.end());
        return undefined;
      },
    });
    expect((await send(lab.origin, {}, { timeoutMs: 1000 })).body.toString()).toBe('whole');
  });

  test('a cancelled wait ends with its reason', async () => {
    const lab = await inTurn({ status: 429, headers: { 'retry-after': '50' } });
    await expect(send(lab.origin, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });

  test('the size limit holds after decompression', async () => {
    const lab = await inTurn({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(Buffer.alloc(2e6)) });
    expect((await send(lab.origin)).body).toHaveLength(2e6);
    await expect(send(lab.origin, { maxBytes: 1e6 })).rejects.toThrow(
      'larger than the limit of 1,000,000 bytes',
    );
    expect(lab.requests).toHaveLength(2);
  });
});

describe('credentials', () => {
  const credentialsIn = (lab: Awaited<ReturnType<typeof site>>) =>
    lab.requests.map(({ headers }) => JSON.stringify(headers).includes(KEY));

  test('stay behind at a redirect or a link to another origin', async () => {
    const other = await site({ '/back': () => redirect(`${home.origin}/end`), '*': 'page' });
    const home: Awaited<ReturnType<typeof site>> = await site({
      '/data': redirect('/moved'),
      '/moved': redirect(`${other.origin}/back`),
      '/end': 'end',
    });
    await send(home.origin);
    await send(home.origin, { path: `${other.origin}/next` });
    expect([credentialsIn(home), credentialsIn(other)]).toEqual([
      [true, true, false],
      [false, false],
    ]);
  });

  test('a body is not carried to another origin, and a loop ends', async () => {
    const other = await site({ '*': 'page' });
    const home = await site({
      '/data': { status: 307, headers: { location: other.origin } },
      '*': redirect('/loop'),
    });
    await expect(send(home.origin, { method: 'POST', body: 'private' })).rejects.toThrow('was not followed');
    await expect(send(home.origin, { path: 'loop' })).rejects.toThrow('more than 10 times');
    expect(other.connections).toBe(0);
  });

  test('do not go to a server that cannot prove its name', async () => {
    const lab = await site({ '*': 'page' }, { tls: await certificate() });
    await expect(send(lab.origin)).rejects.toThrow('certificate is not trusted');
    expect([lab.connections, lab.requests]).toEqual([1, []]);
  });
});

describe('addresses', () => {
  test('a name is resolved once, and the connection goes to an address that passed', async () => {
    const lab = await site({ '*': 'page' });
    const answers = [['0.0.0.0', '127.0.0.1'], ['0.0.0.0']];
    const service = { name: 'The feed', baseUrl: `http://feed.invalid:${lab.port}` };
    const client = new ExternalClient(service, ONLINE, async () => answers.shift()!);
    await client.send({ path: '', signal });
    await expect(client.send({ path: '', signal })).rejects.toThrow('not the address of one host');
    expect(lab.requests.map(({ headers }) => headers.host)).toEqual([`feed.invalid:${lab.port}`]);
  });

  test('link-local and metadata addresses need an admin', () => {
    for (const address of ['169.254.169.254', 'fe80::1', 'fd00:ec2::254', '100.100.100.200']) {
      expect(denyExternalAddress(address, ONLINE, false)).toContain('allow_restricted');
      expect(denyExternalAddress(address, { ...ONLINE, allowRestricted: [address] }, false)).toBeUndefined();
    }
  });

  test('a public address is refused offline, and for credentials in the clear; a local one is not', () => {
    const offline = { ...ONLINE, isOffline: true };
    expect(denyExternalAddress('203.0.113.9', ONLINE, false)).toBeUndefined();
    expect(denyExternalAddress('203.0.113.9', offline, false)).toContain('--offline');
    expect(denyExternalAddress('203.0.113.9', ONLINE, true)).toContain('HTTPS only');
    for (const local of ['127.0.0.1', '::1', '10.1.2.3'])
      expect(denyExternalAddress(local, offline, true)).toBeUndefined();
  });
});
