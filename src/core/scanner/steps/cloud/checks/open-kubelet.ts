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

  // It has no such path, and says so as any Go server does.
  mayBe: ({ body }) => body.includes('404 page not found') || KUBELET_REFUSAL.test(body.toString()),
  questions: [{ path: '/pods', obeyed: /^\s*\{\s*"kind": ?"PodList"/, deed: 'list pods' }],
  refusal: KUBELET_REFUSAL,
};
