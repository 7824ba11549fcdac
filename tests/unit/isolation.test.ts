import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { lookup, Resolver } from 'node:dns/promises';
import { connect, createServer } from 'node:net';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { takeAttempts } from '../support/unit-setup.js';

// No argument is valid, so nothing would be sent or started even if the setup file failed.
test('a unit test can open no socket and start no process', () => {
  const calls = {
    connect: () => connect(-1),
    listen: () => createServer().listen(-1),
    send: () => createSocket('udp4').send('', -1),
    lookup: () => lookup(0 as never),
    resolve4: () => new Resolver().resolve4(0 as never),
    spawn: () => spawn('/nonexistent'),
    spawnSync: () => spawnSync('/nonexistent'),
    execFileSync: () => execFileSync('/nonexistent'),
    Worker: () => new Worker(''),
  };
  for (const call of Object.values(calls)) expect(call).toThrow('belong in tests/integration');
  expect(takeAttempts()).toEqual(Object.keys(calls));
});
