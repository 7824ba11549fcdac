import { NOBODYS, type OrchestratorCheck, type Question } from '../orchestrators.js';

function etcdCount(prefix: string): Question {
  return {
    path: `/${prefix}/kv/range`,
    body: JSON.stringify({ key: Buffer.from(NOBODYS).toString('base64'), count_only: true }),
    obeyed: /^\s*\{\s*"header": ?\{\s*"cluster_id"/,
    deed: 'count keys',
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
  questions: [
    ...['v3', 'v3beta', 'v3alpha'].map(etcdCount),
    { path: `/v2/keys/${NOBODYS}`, obeyed: /^\s*\{"errorCode":100,/, deed: 'look a key up' },
  ],
  refusal: /user name is empty|permission denied|invalid auth token|requires user authentication/i,
  mayHaveOnlyGrpc: true,
};
