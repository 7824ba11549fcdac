import { setMaxListeners } from 'node:events';

/** Slots, and not a Set: V8 chains a busy Set's old tables, which keeps every finished request alive for a while. */
interface Listeners {
  slots: ((() => void) | undefined)[];
  free: number[];
}

/** For a caller that gives no signal. */
export const NEVER_ABORTS: AbortSignal = new AbortController().signal;

const listenersBySignal = new WeakMap<AbortSignal, Listeners>();

/**
 * Calls back when the signal aborts, and returns the way to stop listening.
 * Thousands of sockets share one signal, and its own listener list takes linear time to change.
 */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  if (signal.aborted) {
    queueMicrotask(callback);
    return () => {};
  }
  const { slots, free } = listenersBySignal.get(signal) ?? listenTo(signal);
  let slot: number | undefined = free.pop() ?? slots.length;
  slots[slot] = callback;
  return () => {
    if (slot === undefined) return;
    slots[slot] = undefined;
    free.push(slot);
    slot = undefined;
  };
}

function listenTo(signal: AbortSignal): Listeners {
  const listeners: Listeners = { slots: [], free: [] };
  listenersBySignal.set(signal, listeners);
  setMaxListeners(0, signal);
  signal.addEventListener('abort', () => {
    for (const callback of [...listeners.slots]) callback?.();
  });
  return listeners;
}

/** Runs `work` with a signal that aborts with `parent`, or once the work is over. */
export async function withChildSignal<Result>(
  parent: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const child = new AbortController();
  const stopListening = onAbort(parent, () => child.abort(parent.reason));
  try {
    return await work(child.signal);
  } finally {
    stopListening();
    child.abort();
  }
}

/** Stops waiting for a promise that cannot itself be cancelled. */
export function unlessAborted<Result>(promise: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, () => reject(signal.reason));
    promise.then(resolve, reject).finally(stopListening);
  });
}

export async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  try {
    await unlessAborted(new Promise((resolve) => (timer = setTimeout(resolve, milliseconds))), signal);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A time-out that lets pending I/O be read first, so that a busy scanner does not mistake its own
 * delay for a silent target. Returns the way to cancel it.
 */
export function startDeadline(milliseconds: number, onExpiry: () => void): () => void {
  let afterIo: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => {
    afterIo = setImmediate(onExpiry);
  }, milliseconds);
  return () => {
    clearTimeout(timer);
    clearImmediate(afterIo);
  };
}

export class TimeoutError extends Error {}

/** Stops waiting, after a time, for a promise that cannot itself be cancelled. */
export function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const cancel = startDeadline(milliseconds, () =>
      reject(new TimeoutError(`it took over ${milliseconds / 1000} s`)),
    );
    work.then(resolve, reject).finally(cancel);
  });
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** Lets long synchronous jobs run one at a time, and lets timers and Ctrl-C be handled in between. */
export async function ownTurn(signal: AbortSignal): Promise<void> {
  lastTurn = lastTurn.then(() => new Promise((resolve) => setImmediate(resolve)));
  await lastTurn;
  signal.throwIfAborted();
}
