import { onAbort } from './abort.js';
import { Queue } from './queue.js';

export type Release = () => void;

/** Waiters in order of arrival. One whose signal aborts leaves the line. */
export class WaitingLine<Grant> {
  private readonly waiters = new Queue<{ signal: AbortSignal; admit(grant: Grant): void }>();

  get isEmpty(): boolean {
    while (this.waiters.peek()?.signal.aborted) this.waiters.shift();
    return this.waiters.size === 0;
  }

  join(signal: AbortSignal): Promise<Grant> {
    return new Promise((resolve, reject) => {
      const stopListening = onAbort(signal, () => reject(signal.reason));
      const admit = (grant: Grant): void => {
        stopListening();
        resolve(grant);
      };
      this.waiters.push({ signal, admit });
    });
  }

  /** Call only after `isEmpty` was false. */
  admitNext(grant: Grant): void {
    this.waiters.shift()?.admit(grant);
  }
}

export class Semaphore {
  private inUse = 0;
  private readonly line = new WaitingLine<Release>();

  constructor(private capacity: number) {}

  /** Releasing twice is harmless. */
  acquire(signal: AbortSignal): Promise<Release> {
    const turn = this.line.join(signal);
    this.admit();
    return turn;
  }

  /** Lowers the capacity to just under what is in use, for when the resource ran out sooner than expected. */
  shrink(min: number): void {
    this.capacity = Math.max(min, Math.min(this.capacity, this.inUse - 1));
  }

  private admit(): void {
    while (this.inUse < this.capacity && !this.line.isEmpty) {
      this.inUse++;
      let released = false;
      this.line.admitNext(() => {
        if (released) return;
        released = true;
        this.inUse--;
        this.admit();
      });
    }
  }
}

/** Runs `work` on every item, at most `width` at a time, and waits for all that started even if one fails. */
export async function forEachConcurrently<Item>(
  items: Iterable<Item>,
  width: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const failures: unknown[] = [];
  const workers: Promise<void>[] = [];

  const runWorker = async (first: IteratorResult<Item>): Promise<void> => {
    try {
      for (let next = first; !next.done && failures.length === 0; next = iterator.next())
        await work(next.value);
    } catch (error) {
      failures.push(error);
    }
  };

  while (workers.length < width) {
    const first = iterator.next();
    if (first.done) break;
    workers.push(runWorker(first));
  }
  await Promise.all(workers);
  if (failures.length > 0) throw failures[0];
}
