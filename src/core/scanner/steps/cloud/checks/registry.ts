import { openEtcd } from './open-etcd.js';
import { openKubelet } from './open-kubelet.js';
import { openKubernetes } from './open-kubernetes.js';

export { listableBucket } from './listable-bucket.js';
export { unclaimedName } from './unclaimed-name.js';

export const ORCHESTRATOR_CHECKS = [openKubernetes, openKubelet, openEtcd];
