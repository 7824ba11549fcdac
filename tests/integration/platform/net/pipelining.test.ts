import { afterEach, expect, test, vi } from 'vitest';
import { Pipelining } from '../../../../src/core/platform/net/http/pipelining.js';
import { forEachConcurrently } from '../../../../src/core/shared/support/semaphore.js';
import { tcpLab, wordPaths } from '../../../labs/servers.js';
import { gateTo } from '../../../support/gate.js';

afterEach(() => vi.restoreAllMocks());

test('guesses are pipelined only where thousands are answered a second, and none has failed', () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const pipelining = new Pipelining();
  const admitted = (origin: string, count: number, millisecondsEach: number) =>
    Array.from({ length: count }).filter(() => {
      now += millisecondsEach;
      return pipelining.admits(origin);
    }).length;

  expect(admitted('slow', 5000, 1)).toBe(0);
  expect(admitted('fast', 1999, 0.1)).toBe(0);
  expect(admitted('fast', 3000, 0.1)).toBe(3000);
  pipelining.noteFailure('fast');
  expect(admitted('fast', 5000, 0.1)).toBe(0);
});

test.for(['closes', 'drops'])('each gets its own response when the server %s a connection', async (fate) => {
  vi.spyOn(Pipelining.prototype, 'admits').mockReturnValue(true);
  const paths = wordPaths(400);
  let [mostAtOnce, hasEnded] = [0, false];
  const due = new Set<() => void>();
  const answerAll = () => {
    for (const answer of due) answer();
    due.clear();
  };
  const lab = await tcpLab((socket) => {
    let received = '';
    const answer = () => {
      const asked = [...received.matchAll(/^GET (\S+)/gm)].map(([, path]) => path!);
      received = '';
      mostAtOnce = Math.max(mostAtOnce, asked.length);
      for (const path of asked) {
        const ends = !hasEnded && asked.length > 2 && path === asked[1];
        hasEnded ||= ends;
        if (ends && fate === 'drops') return socket.destroy();
        const head = `HTTP/1.1 200 OK\r\nContent-Length: ${path.length}\r\n${ends ? 'Connection: close\r\n' : ''}`;
        socket.write(`${head}\r\n${path}`);
        if (ends) return socket.end();
      }
      return socket;
    };
    // Answers that leave in one turn arrive in one, so the next requests are gathered whatever the machine's timing.
    socket.on('data', (data) => {
      if (due.size === 0) setTimeout(answerAll, 5);
      due.add(answer);
      received += data;
    });
  });
  const origin = `http://${lab.endpoint}`;
  const { http } = gateTo([origin]);

  await forEachConcurrently(paths, 20, async (path) => {
    expect(`${(await http.send({ url: new URL(origin + path) }, { isGuess: true })).body}`).toBe(path);
  });
  expect(hasEnded).toBe(true);
  expect(mostAtOnce).toBeLessThanOrEqual(10);
});
