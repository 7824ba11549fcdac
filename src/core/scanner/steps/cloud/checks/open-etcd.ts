import { type AccessRequest, type OrchestratorCheck, UNUSED_NAME } from '../orchestrators.js';

function etcdCount(prefix: string): AccessRequest {
  return {
    path: `/${prefix}/kv/range`,
    body: JSON.stringify({ key: Buffer.from(UNUSED_NAME).toString('base64'), count_only: true }),
    success: /^\s*\{\s*"header": ?\{\s*"cluster_id"/,
    action: 'count keys',
  };
}

export const openEtcd: OrchestratorCheck = {
  id: 'etcd-no-authentication',
  title: 'etcd open without authentication',
  description:
    "Anyone can read and change its keys. Behind Kubernetes, they include all of the cluster's secrets.",
  severity: 'critical',
  cwe: [306],
  remediation:
    'Require client certificates (--client-cert-auth) or turn authentication on, and listen on an internal address only.',
  topics: ['cloud', 'exposure'],

  mayBe: ({ body }) => body.includes('"etcdserver"'),
  requests: [
    ...['v3', 'v3beta', 'v3alpha'].map(etcdCount),
    { path: `/v2/keys/${UNUSED_NAME}`, success: /^\s*\{"errorCode":100,/, action: 'look a key up' },
  ],
  refusal: /user name is empty|permission denied|invalid auth token|requires user authentication/i,
  mayHaveOnlyGrpc: true,
};
