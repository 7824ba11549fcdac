import { ExternalError } from '../../../platform/external/errors.js';
import { now } from '../../../platform/store/sql.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import { newId } from '../../../shared/support/text.js';
import type { OutgoingEvent } from '../../outbox/events.js';
import type { Refusal } from '../../outbox/items.js';
import type { DestinationClient } from './client.js';

/** A SIEM's alert, normalised. */
export interface PulledAlert {
  id: string;
  category: string;
  severity: Severity;
  title: string;
  description: string;
  sourceIp?: string;
  destinationIp?: string;
  assetName?: string;
  at: Date;
  raw: unknown;
}

export interface PullWindow {
  from: Date;
  to: Date;
}

/** For a service without a cursor, whose window held too much. They meet on a whole step, and are none if it has only one. */
export function halvesOf({ from, to }: PullWindow, stepMs: number): PullWindow[] {
  const [first, last] = [Math.floor(from.getTime() / stepMs), Math.ceil(to.getTime() / stepMs)];
  const middle = new Date(Math.floor((first + last) / 2) * stepMs);
  return last - first > 1
    ? [
        { from, to: middle },
        { from: middle, to },
      ]
    : [];
}

/** For each event in order: undefined if it was accepted, or why it was not. */
export type Receipts = (Refusal | undefined)[];

/** One kind of SIEM or channel. Each call throws a `ParapetError` when the other side as a whole is at fault. */
export interface Provider {
  /** The most events in one call of `send`. */
  batchSize: number;
  /** The provider gets one message for many events, at most once an interval. */
  isDigest?: true;
  /** Returns what the test could not show, if anything. */
  test(client: DestinationClient): Promise<string | undefined>;
  send(client: DestinationClient, events: readonly OutgoingEvent[]): Promise<Receipts>;
  /** Returns all alerts of the window, a page at a time. Some may be given again. */
  pull?(client: DestinationClient, window: PullWindow): AsyncIterable<PulledAlert[]>;
}

/** For a service that accepts a whole batch or none of it: splits a rejected batch until the bad events are isolated. */
export async function sendOrSplit(
  events: readonly OutgoingEvent[],
  send: (some: readonly OutgoingEvent[]) => Promise<unknown>,
): Promise<Receipts> {
  try {
    await send(events);
    return events.map(() => undefined);
  } catch (error) {
    if (!(error instanceof ExternalError && [400, 413, 422].includes(error.status ?? 0))) throw error;
    return sendInHalves(events, error, (some) => sendOrSplit(some, send));
  }
}

/** After a batch was rejected whole. `send` must give a receipt for each event. */
export async function sendInHalves(
  events: readonly OutgoingEvent[],
  rejection: Error,
  send: (some: readonly OutgoingEvent[]) => Promise<Receipts>,
): Promise<Receipts> {
  if (events.length === 1) return [{ reason: rejection.message, isTransient: false }];
  const half = Math.ceil(events.length / 2);
  return [...(await send(events.slice(0, half))), ...(await send(events.slice(half)))];
}

export function testEvent(): OutgoingEvent {
  return {
    id: `test-${newId()}`,
    type: 'connection.test',
    at: now(),
    project: '',
    severity: 'info',
    title: 'Connection test',
    text: 'Messages reach you here. Nothing needs to be done.',
    url: null,
  };
}

/** For a provider whose only real test is to send something. */
export async function testBySending(
  provider: Pick<Provider, 'send'>,
  client: DestinationClient,
): Promise<undefined> {
  const [refusal] = await provider.send(client, [testEvent()]);
  if (refusal) throw new ExternalError(refusal.reason);
}
