import { expect, test } from 'vitest';
import { runInNamespace } from '../../support/in-namespace.js';
import { lacks } from '../../support/programs.js';

// The far end has no address, so it only drops what arrives. Datagrams sent out through it come in at the near end.
const LINK = `
  mount -t sysfs sysfs /sys
  ip link add near type veth peer name far
  ip link set near up; ip link set far up
  ip address add 10.77.0.1/24 dev near
  ip neighbour add 10.77.0.2 lladdr 02:00:00:00:00:02 dev near
  ip route add default via 10.77.0.2
  ip route add 10.88.0.2 dev far
  ip neighbour add 10.88.0.2 lladdr 02:00:00:00:00:03 dev far`;

const SOURCE = `
  import { createSocket } from 'node:dgram';
  import { setTimeout } from 'node:timers/promises';
  import { measure } from './src/core/features/connector/measure.js';
  const socket = createSocket('udp4').unref();
  async function send(count, address) {
    while (count--) await new Promise((sent) => socket.send(Buffer.alloc(958), 9, address, sent));
  }
  const times = [Date.now()];
  const first = await measure();
  times.push(Date.now());
  await send(3000, '10.77.0.2');
  await send(1000, '10.88.0.2');
  await send(5000, '127.0.0.1');
  await setTimeout(600);
  times.push(Date.now());
  const second = await measure();
  console.log(JSON.stringify({ first, second, times: [...times, Date.now()] }));`;

test.skipIf(lacks('namespaces'))(
  "the connector reports the default route's traffic, in bytes a second",
  async () => {
    const { first, second, times } = await runInNamespace(LINK, SOURCE);
    expect([first.network_in, first.network_out]).toEqual([null, null]);
    // With its headers, each datagram is 1,000 bytes. The counters were read somewhere within each call.
    const [shortest, longest] = [(times[2] - times[1]) / 1000, (times[3] - times[0]) / 1000];
    expect(second.network_out).toBeGreaterThan(2_970_000 / longest);
    expect(second.network_out).toBeLessThan(3_030_000 / shortest);
    expect(second.network_out / second.network_in).toBeCloseTo(3, 1);
  },
);
