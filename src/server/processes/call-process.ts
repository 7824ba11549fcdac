// Makes the heavy calls of the API, one at a time, so that the server's own thread stays free.

import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { openStore } from '../../core/api/open-store.js';
import { perform } from '../../core/api/perform.js';
import { compactJson } from '../../core/results/formats/export/json.js';
import { type Download, endpointOf } from '../../core/shared/contracts/api/index.js';
import { parseJson } from '../../core/shared/readers/parse-json.js';
import { describeError, ParapetError } from '../../core/shared/support/errors.js';
import { keepHeapBounded, keepHeapSmall } from '../../core/shared/support/heap.js';
import {
  type CallOrder,
  type CallOutcome,
  type FromCallProcess,
  fieldsOf,
  type ToCallProcess,
} from './call-messages.js';

const opening = openStore();
let current: AbortController | undefined;
let releaseHeap: (() => void) | undefined;

process.on('disconnect', () => process.exit());
process.on('message', (message: ToCallProcess) => {
  if (message === 'abort') return current?.abort();
  current = new AbortController();
  releaseHeap?.();
  releaseHeap = message.name === 'importResults' ? keepHeapBounded() : keepHeapSmall();
  void call(message, current.signal).catch(outcomeOfError).then(tell);
});

function tell(message: FromCallProcess): void {
  process.send?.(message);
}

async function call(
  { name, caller, input, body, files, responsePath }: CallOrder,
  signal: AbortSignal,
): Promise<CallOutcome> {
  const context = {
    ...caller,
    store: await opening,
    signal,
    files: files.map((file) => ({ ...file, bytes: bytesOf(file.path) })),
    dispatch: (scanId: string) => tell({ kind: 'dispatch', scanId }),
    defer: (work: () => Promise<void>) => void work().catch(console.error),
  };
  const fields = body && fieldsOf(parseJson(new TextDecoder().decode(body)));
  const response = await perform(context, name, { ...fields, ...input });
  if (endpointOf(name).response !== 'file') {
    await writeFile(responsePath, compactJson(response), { signal });
    return { kind: 'done' };
  }
  const { content, ...download } = response as Download;
  await writeFile(responsePath, content, { signal });
  return { kind: 'done', download };
}

/** Each file is opened only when it is read. */
async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  yield* createReadStream(path);
}

function outcomeOfError(error: unknown): CallOutcome {
  if (error instanceof ParapetError) return { kind: 'refused', error: describeError(error) };
  return { kind: 'failed', stack: (error instanceof Error && error.stack) || String(error) };
}
