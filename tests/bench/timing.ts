import assert from 'node:assert/strict';
import { Client } from 'undici';
import { Cli } from '../support/cli.js';
import { atEnd } from '../support/resources.js';
import { clientOf, serverProcess } from '../support/server.js';

export interface Ratio {
  what: string;
  ours: number;
  peer: string;
  theirs: number;
  goal?: number;
}

/** A server on a new data folder, with a command line and a timed client of the owner's. */
export async function timedServer() {
  const cli = new Cli();
  const token = (await cli.run(['token', 'create'])).stdout;
  const { url, child } = await serverProcess(cli.home);
  const remote = (...args: (string | number)[]) =>
    cli.run([...args, '--server', url], { env: { PARAPET_TOKEN: token } });

  const client = new Client(url);
  atEnd(() => client.close());
  async function get(path: string): Promise<{ milliseconds: number; response: any }> {
    const startedAt = performance.now();
    const { statusCode, body } = await client.request({
      method: 'GET',
      path,
      headers: { authorization: `Bearer ${token}` },
    });
    const text = await body.text();
    const milliseconds = performance.now() - startedAt;
    assert.equal(statusCode, 200);
    return { milliseconds, response: JSON.parse(text) };
  }
  return { cli, remote, get, pid: child.pid!, api: clientOf(url, token) };
}

/** Asks for each in turn, so that a busy moment hits all, and gives the 95th percentile of each. */
export async function p95(
  requests: (() => Promise<{ milliseconds: number }>)[],
  goesOn: (round: number) => boolean,
) {
  const times: number[][] = requests.map(() => []);
  for (let round = 0; goesOn(round); round++) {
    for (const [index, request] of requests.entries()) times[index]!.push((await request()).milliseconds);
  }
  assert.ok(times[0]!.length >= 100, 'too few requests for a percentile');
  return times.map((all) => all.sort((a, b) => a - b)[Math.floor(all.length * 0.95)]!);
}
