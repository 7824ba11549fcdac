import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { OpenRuns } from '../../../../src/core/scanner/steps/port-scan/open-runs.js';
import { RoundTrip } from '../../../../src/core/scanner/steps/port-scan/round-trip.js';
import { Sweep } from '../../../../src/core/scanner/steps/port-scan/sweep.js';
import { scan } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { filteredPort, freePort } from '../../../labs/ports.js';
import { greeter, type Lab, site, tcpLab } from '../../../labs/servers.js';
import { Cli, inNamespace } from '../../../support/cli.js';
import { lacks } from '../../../support/programs.js';
import { checksIn, gapsIn } from '../../../support/reports.js';

const steps = ['port_scan'];

async function identified(lab: Lab | Promise<Lab>) {
  const { ports } = await scan((await lab).endpoint, { steps });
  return ports
    .map(({ service, product, version }) => [service, product, version].filter(Boolean).join(' | '))
    .join();
}

/** Answers the first message that it understands, and hangs up on any other. */
function answering(answer: (message: Buffer) => Buffer | string | false | undefined): Promise<Lab> {
  return tcpLab((socket) => socket.once('data', (message) => socket.end(answer(message) || '')));
}

describe('states', () => {
  test('open, closed and filtered are told apart', async () => {
    const [open, closed, filtered] = [await greeter('SSH-2.0-x\r\n'), await freePort(), await filteredPort()];
    const report = await scan('127.0.0.1', { steps, ports: [open.port, closed, filtered].join() });

    expect(report.ports).toMatchObject([{ port: open.port }]);
    expect(report.hosts).toMatchObject([{ open: 1, closed: 1, filtered: 1, filtered_ports: `${filtered}` }]);
    expect(report.scan.status).toBe('completed');
  });

  test('a host that never answers is not clean', async () => {
    const report = await scan('127.0.0.1', { ports: `${await filteredPort()}`, timeout: 0.3 });
    expect(report.scan.status).toBe('failed');
    expect(report.scan.steps.filter(({ id, status }) => id !== 'ai' && status !== 'failed')).toEqual([]);
  });

  test('many hosts, IPv6 among them, and no connection to an excluded one', async () => {
    const port = await freePort();
    const hosts = ['127.0.1.1', '127.0.1.2', '127.0.1.3', '::1'];
    const labs = await Promise.all(hosts.map((host) => greeter('SSH-2.0-x\r\n', { host, port })));
    const report = await scan(['127.0.1.1-3', '[::1]'], { steps, ports: `${port}`, exclude: ['127.0.1.2'] });

    expect(report.ports.map(({ host }) => host).sort()).toEqual(['127.0.1.1', '127.0.1.3', '::1']);
    expect(labs[1]!.connections).toBe(0);
    expect(report.scan.status).toBe('completed');
  });

  test('running out of file descriptors does not read as closed', async () => {
    const labs = await Promise.all(Array.from({ length: 95 }, () => greeter('SSH-2.0-x\r\n')));
    const through = ['sh', '-c', 'ulimit -n 104; exec "$@"', 'sh'];
    const report = await new Cli().scan(
      ['127.0.0.1', '--steps', 'port_scan', '-p', labs.map(({ port }) => port).join()],
      { through },
    );

    expect(report.hosts).toMatchObject([{ open: 95, closed: 0, filtered: 0 }]);
    expect(report.ports.filter(({ service }) => service === 'ssh')).toHaveLength(95);
  });

  test('a port that could not be tried is untested', async () => {
    const scanner = { connect: async () => ({ state: 'unknown', reason: 'no descriptors' }) as const };
    const sweep = new Sweep(scanner, { width: 1, maxWaitMs: 1000, signal: new AbortController().signal });
    await sweep.run([80], () => {});
    expect([sweep.stateOf(80), sweep.localFault]).toEqual(['untested', 'no descriptors']);
  });

  test('time-outs follow the round trip', () => {
    const timeoutAfter = (milliseconds: number) => {
      const roundTrip = new RoundTrip(10_000);
      for (let count = 0; count < 50; count++) roundTrip.sample(milliseconds);
      return Math.round(roundTrip.timeoutMs);
    };
    expect([1, 400, 2000, 60_000].map(timeoutAfter)).toEqual([200, 600, 3000, 10_000]);
  });
});

describe.skipIf(lacks('namespaces', 'nft'))('in a network of its own', () => {
  test('a socket that connects to itself is no open port', async () => {
    // With so few source ports, a sweep of the same ports meets itself.
    const through = inNamespace('echo 40000 40003 > /proc/sys/net/ipv4/ip_local_port_range');
    const report = await new Cli().scan(['127.0.0.1', '-p', '40000-40003'], { through });
    expect(report.hosts).toMatchObject([{ open: 0, closed: 4 }]);
  });

  test('behind a firewall, and losing packets, the open ports are still found', async () => {
    const listen = `for (let p = 7000; p < 7020; p += 4) require('net').createServer((s) => s.on('error', () => {}).end('SSH-2.0-x\\r\\n')).listen(p, () => p === 7016 && require('fs').writeFileSync('up', ''))`;
    const through = inNamespace(`
      nft add table ip lab; nft add chain ip lab in '{ type filter hook input priority 0; }'
      nft add rule ip lab in tcp dport 7100-7199 drop
      nft add rule ip lab in tcp dport 7200 reject with icmp type admin-prohibited
      nft add rule ip lab in tcp dport 7000-7099 tcp flags syn numgen inc mod 1000 '<' 10 drop
      node -e "${listen}" & until [ -e up ]; do sleep 0.05; done`);
    const report = await new Cli().scan(['127.0.0.1', '--steps', 'port_scan', '-p', '7000-7200'], {
      through,
    });

    expect(report.ports.map(({ port }) => port)).toEqual([7000, 7004, 7008, 7012, 7016]);
    expect(report.hosts).toMatchObject([{ open: 5, closed: 95, filtered: 101, filtered_ports: '7100-7200' }]);
  });
});

describe.concurrent('services are known by what they say', () => {
  const packet = (payload: string) =>
    Buffer.from(`${String.fromCharCode(payload.length)}\0\0\0${payload}`, 'latin1');

  test.for<[string | Buffer, string]>([
    ['SSH-2.0-OpenSSH_8.9p1 Ubuntu-3ubuntu0.13\r\n', 'ssh | OpenSSH | 8.9p1'],
    ['Authorised use only\r\nSSH-2.0-dropbear_2022.83\r\n', 'ssh | Dropbear | 2022.83'],
    ['220 (vsFTPd 3.0.3)\r\n', 'ftp | vsftpd | 3.0.3'],
    ['220-Welcome\r\n220 ProFTPD 1.3.8 Server (Debian)\r\n', 'ftp | ProFTPD | 1.3.8'],
    ['220 ftp.lab.test ESMTP Exim 4.96 Mon, 01 Jan 2024\r\n', 'smtp | Exim | 4.96'],
    ['220 lab ESMTP Postfix (Debian/GNU)\r\n', 'smtp | Postfix'],
    ['* OK [CAPABILITY IMAP4rev1] Dovecot (Debian) ready.\r\n', 'imap | Dovecot'],
    ['+OK Dovecot (Debian) ready.\r\n', 'pop3 | Dovecot'],
    [packet('\n8.0.36-0ubuntu0.22.04.1\0\x01\0\0\0salt'), 'mysql | MySQL | 8.0.36'],
    [packet('\n5.5.5-10.11.6-MariaDB-0+deb12u1\0\x01\0\0\0salt'), 'mysql | MariaDB | 10.11.6'],
    [packet("\xffj\x04Host 'x' is not allowed to connect to this MariaDB server"), 'mysql | MariaDB'],
    ['RFB 003.008\n', 'vnc | VNC | 3.8'],
    ['\xff\xfd\x18\xff\xfd\x20lab login: ', 'telnet'],
    ['Hello, this is no protocol at all\n', 'unknown'],
  ])('the greeting %j', async ([greeting, expected], { expect }) => {
    expect(await identified(greeter(greeting))).toBe(expected);
  });

  test('a bare 220 is settled by asking', async ({ expect }) => {
    const speaking = (response: (command: string) => string) =>
      tcpLab((socket) =>
        socket.on('data', (line) => socket.write(response(String(line)))).write('220 ready\r\n'),
      );
    expect(
      await identified(speaking((line) => (line.startsWith('EHLO') ? '250 hello\r\n' : '502 no\r\n'))),
    ).toBe('smtp');
    expect(
      await identified(speaking((line) => (line.startsWith('SYST') ? '215 UNIX\r\n' : '500 no\r\n'))),
    ).toBe('ftp');
  });

  test('a greeting that is late, or in pieces', async ({ expect }) => {
    const slow = tcpLab(async (socket) => {
      await delay(1500);
      socket.write('SSH-2.0-Open');
      await delay(200);
      socket.resume().write('SSH_9.6\r\n');
    });
    expect(await identified(slow)).toBe('ssh | OpenSSH | 9.6');
  });

  test('a web server that is slow to answer', async ({ expect }) => {
    const lab = tcpLab((socket) =>
      socket.once('data', () => setTimeout(() => socket.end('HTTP/1.0 200 OK\r\n\r\n'), 5000)),
    );
    expect(await identified(lab)).toBe('http');
  });

  test('RDP', async ({ expect }) => {
    const confirm = Buffer.from('030000130ed000001234000200080002000000', 'hex');
    expect(await identified(answering((message) => message[0] === 3 && message[5] === 0xe0 && confirm))).toBe(
      'rdp',
    );
  });

  test('SMB, with its highest dialect', async ({ expect }) => {
    const response = (dialect: string) =>
      Buffer.from(`00000048fe534d42${'00'.repeat(60)}41000100${dialect}0000`, 'hex');
    const lab = answering(
      (message) => message.includes('SMB') && response(message[4] === 0xff ? 'ff02' : '1103'),
    );
    expect(await identified(lab)).toBe('smb | SMB | 3.1.1');
  });

  test('MongoDB, although it answers HTTP with HTTP', async ({ expect }) => {
    const fields = Buffer.from('\x02version\0\x06\0\0\x007.0.5\0\x01ok\0');
    const info = Buffer.concat([
      Buffer.of(16 + fields.length, 0, 0, 0, 9, 0, 0, 0, 1, 0, 0, 0, 0xdd, 7, 0, 0),
      fields,
    ]);
    const scolding =
      'HTTP/1.0 200 OK\r\n\r\nIt looks like you are trying to access MongoDB over HTTP on the native driver port.';
    const lab = answering((message) =>
      message.includes('GET /') ? scolding : message.includes('buildInfo') && info,
    );
    expect(await identified(lab)).toBe('mongodb | MongoDB | 7.0.5');
  });

  test('what is inside TLS', async ({ expect }) => {
    const tls = await certificate();
    expect(await identified(site({ '/': { headers: { server: 'Jetty(9.4.57)' } } }, { tls }))).toBe(
      'https | Jetty | 9.4.57',
    );
    expect(await identified(greeter('* OK Dovecot ready.\r\n', { tls }))).toBe('imaps | Dovecot');
  });

  /** As nginx does on a TLS port, it answers all that is not TLS with an HTTP error. */
  const tlsPort = (treat: (kind: 'page' | 'hello') => 'answer' | 'delay' | 'lose') =>
    tcpLab((socket) =>
      socket.once('data', async (message) => {
        const isHello = message[0] === 22 && message[10] === 3;
        const isPage = message.includes('GET /');
        const fate = isHello || isPage ? treat(isHello ? 'hello' : 'page') : 'answer';
        if (fate === 'delay') await delay(2000);
        const refusal = isHello ? Buffer.from('15030300020228', 'hex') : 'HTTP/1.1 400 Bad Request\r\n\r\n';
        socket.end(fate === 'lose' ? '' : refusal);
      }),
    );

  test('a TLS port whose first answers come after its HTTP error to a later probe', async ({ expect }) => {
    expect(await identified(tlsPort(() => 'delay'))).toBe('tls');
  });

  test('a TLS port that the first hello does not reach', async ({ expect }) => {
    let hellos = 0;
    const lab = tlsPort((kind) => (kind === 'hello' && ++hellos === 1 ? 'lose' : 'answer'));
    expect(await identified(lab)).toBe('tls');
  });

  test('an echo and a mute port are open, and no service', async ({ expect }) => {
    const labs = [tcpLab((socket) => socket.pipe(socket)), tcpLab((socket) => socket.resume())];
    expect(await Promise.all(labs.map(identified))).toEqual(['unknown', 'unknown']);
  });
});

describe('a host that says yes to everything', () => {
  test('gives one notice, not 200 services, and its real service is still found', async () => {
    const labs: Lab[] = [];
    for (let index = 0; index < 200; index++)
      labs.push(
        await (index === 77 ? greeter('SSH-2.0-OpenSSH_9.6\r\n') : tcpLab((socket) => socket.resume())),
      );
    const report = await scan('127.0.0.1', {
      ports: labs.map(({ port }) => port).join(),
      steps: ['port_scan'],
    });

    expect(checksIn(report)).toEqual(['unreliable-host']);
    expect(report.findings).toHaveLength(1);
    expect(report.ports).toMatchObject([{ port: labs[77]!.port, service: 'ssh' }]);
    expect(gapsIn(report)).toMatchObject([{ reason: expect.stringContaining('Unreliable host') }]);
  });

  test('many open ports with closed ones between them are taken at their word', () => {
    const ports = Array.from({ length: 600 }, (_, index) => index + 1);
    const runs = new OpenRuns(ports, (port) => (port % 2 === 0 ? 'open' : 'closed')).take(true);
    expect(runs.map((run) => [run.ports.length, run.isBlanket])).toEqual([[300, false]]);
  });
});
