import type { MockResponse } from './servers.js';
import { site } from './servers.js';

export const STORED = 'payroll-2026.xlsx';

const xml = (status: number, body: string, headers = {}): MockResponse => ({
  status,
  headers: { 'content-type': 'application/xml', 'x-amz-request-id': '1', ...headers },
  body: `<?xml version="1.0" encoding="UTF-8"?>\n${body}`,
});
const error = (status: number, code: string, headers = {}) =>
  xml(status, `<Error><Code>${code}</Code></Error>`, headers);

export const STORAGE_REPLIES = {
  listable: xml(
    200,
    `<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/"><Contents><Key>${STORED}</Key></Contents></ListBucketResult>`,
  ),
  container: xml(
    200,
    `<EnumerationResults><Blobs><Blob><Name>${STORED}</Name></Blob></Blobs></EnumerationResults>`,
  ),
  denied: error(403, 'AccessDenied'),
  missing: error(404, 'NoSuchBucket'),
  elsewhere: error(301, 'PermanentRedirect', { 'x-amz-bucket-region': 'eu-west-1' }),
  page: '<h1>A web page</h1>',
};

/** Storage that answers by the first label of the host. */
export function storage(buckets: Record<string, keyof typeof STORAGE_REPLIES>) {
  return site({
    '*': ({ search }, { headers }) => {
      const state = buckets[headers.host!.split('.')[0]!] ?? 'missing';
      return STORAGE_REPLIES[state === 'container' && !search.includes('comp=list') ? 'denied' : state];
    },
  });
}

const json = (status: number, value: unknown): MockResponse => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});
const GO_NOT_FOUND = { status: 404, body: '404 page not found\n' };

/** Mocks of the APIs, which refuse anonymous users as the real ones do once `state.isOpen` is false. */
export async function orchestrators(state: { isOpen: boolean }) {
  const either = (open: MockResponse, closed: MockResponse) => () => (state.isOpen ? open : closed);
  const forbidden = json(403, { kind: 'Status', status: 'Failure', reason: 'Forbidden', code: 403 });
  const kubeletRefusal = { status: 403, body: 'Forbidden (user=system:anonymous, verb=get, resource=nodes)' };
  return {
    docker: await site({
      '/version': either(json(200, { Version: '24.0.7', ApiVersion: '1.43', KernelVersion: '6.1' }), {
        status: 401,
      }),
      '*': json(404, { message: 'page not found' }),
    }),
    kubernetes: await site({
      '/version': json(200, { major: '1', minor: '29', gitVersion: 'v1.29.0' }),
      '/api/v1/secrets': either(json(200, { kind: 'SecretList', items: [] }), forbidden),
      '*': forbidden,
    }),
    kubelet: await site({
      '/pods': either(json(200, { kind: 'PodList', items: [{ name: STORED }] }), kubeletRefusal),
      '*': either(GO_NOT_FOUND, kubeletRefusal),
    }),
    etcd: await site({
      '/version': json(200, { etcdserver: '3.4.23', etcdcluster: '3.4.0' }),
      '/v3/kv/range': either(
        json(200, { header: { cluster_id: '1', revision: '1' } }),
        json(400, { error: 'etcdserver: user name is empty', code: 3 }),
      ),
      '*': GO_NOT_FOUND,
    }),
  };
}
