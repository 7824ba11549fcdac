import type { Severity } from '../../../../shared/contracts/finding.js';
import { type AccessRequest, type OrchestratorCheck, UNUSED_NAME } from '../orchestrators.js';

const KUBERNETES_REFUSAL = /"reason": ?"(?:Forbidden|Unauthorized)"/;

function listing(resource: string, kind: string, severity?: Severity): AccessRequest {
  return {
    path: `/api/v1/${resource}?limit=1&fieldSelector=metadata.name%3D${UNUSED_NAME}`,
    success: new RegExp(`^\\s*\\{\\s*"kind": ?"${kind}List"`),
    action: `list ${resource}`,
    severity,
  };
}

export const openKubernetes: OrchestratorCheck = {
  id: 'kubernetes-api-open',
  title: 'Kubernetes API open without authentication',
  description: "Anyone can list the cluster's resources. With its secrets, that is control of the cluster.",
  severity: 'high',
  cwe: [306],
  remediation:
    'Remove the role bindings of system:anonymous and system:unauthenticated, never use the AlwaysAllow mode, and limit who can reach the API server.',
  topics: ['cloud', 'exposure'],

  // Its version is public by default, and is no finding.
  mayBe: ({ body }) => body.includes('"gitVersion"') || KUBERNETES_REFUSAL.test(body.toString()),
  requests: [
    listing('secrets', 'Secret', 'critical'),
    listing('pods', 'Pod'),
    listing('configmaps', 'ConfigMap'),
    listing('namespaces', 'Namespace', 'medium'),
  ],
  refusal: KUBERNETES_REFUSAL,
};
