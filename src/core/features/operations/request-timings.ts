import type { Store } from '../../platform/store/store.js';
import type { CallName } from '../../shared/contracts/api/index.js';

/** Where a server reports each answered call, once its metrics have been asked for. */
export const requestTimings = new WeakMap<Store, (call: CallName, status: number, seconds: number) => void>();
