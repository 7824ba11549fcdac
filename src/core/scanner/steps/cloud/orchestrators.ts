import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import type { CheckInfo } from '../../engine/check.js';
import { markerFor } from '../../web/pages/marker.js';
import { openEtcd } from './checks/open-etcd.js';
import { openKubelet } from './checks/open-kubelet.js';
import { openKubernetes } from './checks/open-kubernetes.js';

/** A request that needs the right to read, and yet reads nothing. */
export interface Question {
  path: string;
  /** With one, it is a POST. */
  body?: string;
  /** Matches the start of an answer, which is all that is quoted. */
  obeyed: RegExp;
  deed: string;
  severity?: Severity;
}

export interface Orchestrator {
  check: CheckInfo;
  /** Whether its questions are worth asking, by the response to `/version`. */
  mayBe(version: HttpResponse): boolean;
  /** The gravest first. */
  questions: readonly Question[];
  /** Its own way of turning a stranger away. */
  refusal: RegExp;
}

const NOBODYS = markerFor('resource');
const KUBERNETES_REFUSAL = /"reason": ?"(?:Forbidden|Unauthorized)"/;
const KUBELET_REFUSAL = /^(?:Unauthorized\s*$|Forbidden \(user=)/;

function listing(resource: string, kind: string, severity?: Severity): Question {
  return {
    path: `/api/v1/${resource}?limit=1&fieldSelector=metadata.name%3D${NOBODYS}`,
    obeyed: new RegExp(`^\\s*\\{\\s*"kind": ?"${kind}List"`),
    deed: `list ${resource}`,
    severity,
  };
}

function etcdCount(prefix: string): Question {
  return {
    path: `/${prefix}/kv/range`,
    body: JSON.stringify({ key: Buffer.from(NOBODYS).toString('base64'), count_only: true }),
    obeyed: /^\s*\{\s*"header": ?\{\s*"cluster_id"/,
    deed: 'count keys',
  };
}

export const ORCHESTRATORS: readonly Orchestrator[] = [
  {
    check: openKubernetes,
    // Its version is public by default, and is no finding.
    mayBe: ({ body }) => body.includes('"gitVersion"') || KUBERNETES_REFUSAL.test(body.toString()),
    questions: [
      listing('secrets', 'Secret', 'critical'),
      listing('pods', 'Pod'),
      listing('configmaps', 'ConfigMap'),
      listing('namespaces', 'Namespace', 'medium'),
    ],
    refusal: KUBERNETES_REFUSAL,
  },
  {
    check: openKubelet,
    // It has no such path, and says so as any Go server does.
    mayBe: ({ body }) => body.includes('404 page not found') || KUBELET_REFUSAL.test(body.toString()),
    questions: [{ path: '/pods', obeyed: /^\s*\{\s*"kind": ?"PodList"/, deed: 'list pods' }],
    refusal: KUBELET_REFUSAL,
  },
  {
    check: openEtcd,
    mayBe: ({ body }) => body.includes('"etcdserver"'),
    questions: [
      ...['v3', 'v3beta', 'v3alpha'].map(etcdCount),
      { path: `/v2/keys/${NOBODYS}`, obeyed: /^\s*\{"errorCode":100,/, deed: 'look a key up' },
    ],
    refusal: /user name is empty|permission denied|invalid auth token|requires user authentication/i,
  },
];
