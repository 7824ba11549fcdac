import { createParser, type EventSourceMessage } from 'eventsource-parser';
import * as z from 'zod';
import { END_OF_EVENTS } from '../../shared/contracts/api/index.js';
import { progressEventSchema, type ScanUpdate, scanEventSchema } from '../../shared/contracts/events.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { NEVER_ABORTS, sleep } from '../../shared/support/abort.js';
import { isErrorOfKind, ParapetError } from '../../shared/support/errors.js';
import { UNEXPECTED_RESPONSE } from './errors.js';
import type { ServerResponse } from './transport.js';

/** About two minutes in all, which outlasts a restart. */
const PAUSES_MS = [1000, 2000, 5000, ...Array<number>(11).fill(10_000)];

const updateSchema = z.union([scanEventSchema, progressEventSchema]);

/** A scan's updates, each once and in order, across reconnections. Aborting the signal ends them without an error. */
export async function* followEvents(
  first: ServerResponse,
  reconnect: (after: number | undefined) => Promise<ServerResponse>,
  signal: AbortSignal = NEVER_ABORTS,
): AsyncGenerator<ScanUpdate> {
  let after: number | undefined;
  let response: ServerResponse | undefined = first;
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      for await (const message of messagesOf(response ?? (await reconnect(after)))) {
        if (message.event === END_OF_EVENTS) return;
        failures = 0;
        after = message.id === undefined ? after : Number(message.id);
        const update = parseJson(message.data);
        // A later server may have kinds of event that this client does not know.
        if (updateSchema.safeParse(update).success) yield update as ScanUpdate;
      }
    } catch (error) {
      if (signal.aborted) return;
      const isFinal = error instanceof ParapetError && !isErrorOfKind(error, 'unavailable');
      if (isFinal || failures >= PAUSES_MS.length) throw error;
    }
    if (failures >= PAUSES_MS.length) throw new ParapetError(UNEXPECTED_RESPONSE, 'unavailable');
    response = undefined;
    await sleep(PAUSES_MS[failures] ?? 0, signal).catch(() => {});
  }
}

async function* messagesOf({ body }: ServerResponse): AsyncGenerator<EventSourceMessage> {
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  const decoder = new TextDecoder();
  for await (const chunk of body) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* messages.splice(0);
  }
}
