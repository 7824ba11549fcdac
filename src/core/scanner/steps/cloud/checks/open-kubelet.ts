import type { OrchestratorCheck } from '../orchestrators.js';

const KUBELET_REFUSAL = /^(?:Unauthorized\s*$|Forbidden \(user=)/;

export const openKubelet: OrchestratorCheck = {
  id: 'kubelet-api-open',
  title: 'Kubelet API open without authentication',
  description:
    "Anyone can read the node's pods with their settings, and on the main port usually run commands in them.",
  severity: 'high',
  cwe: [306],
  remediation:
    'In the kubelet configuration, turn anonymous authentication off, set the authorization mode to Webhook, and set readOnlyPort to 0.',
  topics: ['cloud', 'exposure'],

  // A kubelet has no /version, and answers with Go's default 404.
  mayBe: ({ body }) => body.includes('404 page not found') || KUBELET_REFUSAL.test(body.toString()),
  requests: [{ path: '/pods', success: /^\s*\{\s*"kind": ?"PodList"/, action: 'list pods' }],
  refusal: KUBELET_REFUSAL,
};
