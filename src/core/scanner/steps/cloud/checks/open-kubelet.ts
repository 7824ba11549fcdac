import type { CheckInfo } from '../../../engine/check.js';

export const openKubelet: CheckInfo = {
  id: 'kubelet-api-open',
  title: 'Kubelet API open without authentication',
  description:
    "Anyone can read the node's pods with their settings, and on the main port usually run commands in them.",
  severity: 'high',
  cwe: [306],
  remediation:
    'In the kubelet configuration, turn anonymous authentication off, set the authorization mode to Webhook, and set readOnlyPort to 0.',
};
