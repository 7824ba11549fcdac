import { ticketsOf } from '../net/pacer.js';

const MIN_TURN_MS = 5000;

/** What one process has of one host's rate. */
export interface Share {
  holder: string;
  /** The rate limit that the process asks for. Null once it has finished. */
  rate: number | null;
  /** Requests a second that it may be using. */
  tickets: number;
}

/**
 * The rate that a process may use: an even share of the strictest limit, as far as the others have released it. Shares
 * are whole requests, since a host counts those. If there are too few for all, the processes take turns.
 */
export function grantOf(
  own: { holder: string; rate: number },
  others: readonly Share[],
  nowMs: number,
): number {
  const rivals = others.flatMap(({ holder, rate }) => (rate === null ? [] : [{ holder, rate }]));
  const limit = Math.min(own.rate, ...rivals.map(({ rate }) => rate));
  const [all, holders] = [ticketsOf(limit), rivals.length + 1];

  const turn = all < holders ? Math.floor(nowMs / Math.max(MIN_TURN_MS, 3000 / limit)) : 0;
  const rank = (rivals.filter(({ holder }) => holder < own.holder).length + turn) % holders;
  const even = Math.floor(all / holders) + (rank < all % holders ? 1 : 0);
  const free = others.reduce((left, { tickets }) => left - tickets, all);
  const granted = Math.max(0, Math.min(even, free));
  return granted === all ? limit : granted;
}
