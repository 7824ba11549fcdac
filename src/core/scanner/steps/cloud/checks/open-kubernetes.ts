import type { CheckInfo } from '../../../engine/check.js';

export const openKubernetes: CheckInfo = {
  id: 'kubernetes-api-open',
  title: 'Kubernetes API open without authentication',
  description: "Anyone can list the cluster's resources. With its secrets, that is control of the cluster.",
  severity: 'high',
  cwe: [306],
  remediation:
    'Remove the role bindings of system:anonymous and system:unauthenticated, never use the AlwaysAllow mode, and limit who can reach the API server.',
};
