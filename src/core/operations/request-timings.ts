import type { CallName } from '../contracts/api/index.js';
import type { Store } from '../store/store.js';

/** Where a server reports each answered call, once its metrics have been asked for. */
export const requestTimings = new WeakMap<Store, (call: CallName, status: number, seconds: number) => void>();
