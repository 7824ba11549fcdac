import { createParser, type EventSourceMessage } from 'eventsource-parser';
import {
  type CallName,
  EVENT_STREAM,
  type InputOf,
  KEEP_ALIVE_MS,
} from '../../core/shared/contracts/index.js';
import { send } from './client.js';

export const RECONNECT_MS = 1000;
/** The server sends its first bytes at once, so a stream that is silent for this long is being buffered by a proxy. */
export const SILENCE_MS = 5000;

interface Reader {
  signal: AbortSignal;
  onOpen: () => void;
  onEvent: (message: EventSourceMessage) => void;
}

/** Reads server-sent events to their end. A connection that has died unnoticed, as in a laptop's sleep, is an error. */
export async function readEvents<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  { signal, onOpen, onEvent }: Reader,
): Promise<void> {
  const parser = createParser({ onEvent });
  const silence = new AbortController();
  let timer = setTimeout(() => silence.abort(), SILENCE_MS);
  try {
    const options = { signal: AbortSignal.any([signal, silence.signal]), accept: EVENT_STREAM };
    const reader = (await send(name, input, options)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let part = await reader?.read();
    if (part?.value) onOpen();
    for (; part?.value !== undefined; part = await reader?.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), KEEP_ALIVE_MS + SILENCE_MS);
      parser.feed(part.value);
    }
  } finally {
    clearTimeout(timer);
  }
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
