// Unit tests run outside the sealed network, so everything that could reach one throws.
import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import workerThreads from 'node:worker_threads';
import { afterAll, afterEach } from 'vitest';

const attempts: string[] = [];

/** The forbidden calls that were made since the last time. */
export const takeAttempts = () => attempts.splice(0);

function forbid(owner: any, names: string[]): void {
  for (const name of names) {
    // Not an arrow function, since some of these are called with `new`.
    owner[name] = function forbidden() {
      attempts.push(name);
      throw new Error(`A unit test called ${name}(). Sockets and processes belong in tests/integration.`);
    };
  }
}

const lookups = (owner: object) =>
  Object.getOwnPropertyNames(owner).filter((name) => /^(?:lookup|resolve|reverse)/.test(name));

forbid(net.Socket.prototype, ['connect']);
forbid(net.Server.prototype, ['listen', '_listen2']);
forbid(dgram.Socket.prototype, ['bind', 'connect', 'send']);
for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype])
  forbid(owner, lookups(owner));
forbid(childProcess.ChildProcess.prototype, ['spawn']);
forbid(childProcess, ['spawnSync', 'execSync', 'execFileSync']);
// A new thread and Node's raw handles would both get past the rules above.
forbid(workerThreads, ['Worker']);
forbid(process, ['binding']);
syncBuiltinESMExports();

/** The code under test may have caught the error and carried on. */
function failOnAttempts(): void {
  const names = takeAttempts();
  if (names.length > 0) throw new Error(`Forbidden in a unit test: ${names.join(', ')}`);
}

afterEach(failOnAttempts);
afterAll(failOnAttempts);
