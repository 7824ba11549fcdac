import type { CheckInfo } from '../../../engine/check.js';

export const openEtcd: CheckInfo = {
  id: 'etcd-no-authentication',
  title: 'etcd open without authentication',
  description:
    "Anyone can read and change its keys. Behind Kubernetes, they include all of the cluster's secrets.",
  severity: 'critical',
  cwe: [306],
  remediation:
    'Require client certificates (--client-cert-auth) or turn authentication on, and listen on an internal address only.',
};
