import { connect } from 'node:net';
import dnsPacket from 'dns-packet';
import { scratchFolder } from '../support/resources.js';
import type { Identity } from './certificates.js';
import { file, start } from './daemons.js';
import { freePort } from './ports.js';
import { type Lab, tcpLab } from './servers.js';

// First the real programs, then mocks of those that are too heavy to install.

export async function vsftpd(settings: string[], identity?: Identity): Promise<number> {
  const port = await freePort();
  const tls = identity
    ? ['ssl_enable=YES', `rsa_cert_file=${identity.certFile}`, `rsa_private_key_file=${identity.keyFile}`]
    : [];
  const lines = [
    'listen=YES',
    'listen_address=127.0.0.1',
    `listen_port=${port}`,
    'run_as_launching_user=YES',
    'seccomp_sandbox=NO',
    'delay_failed_login=0',
    `anon_root=${scratchFolder()}`,
    ...tls,
    ...settings,
  ];
  return start('vsftpd', [file('vsftpd.conf', `${lines.join('\n')}\n`)], port);
}

export async function dnsmasq(...options: string[]): Promise<number> {
  const port = await freePort();
  const alone = [
    '--keep-in-foreground',
    '--pid-file=',
    '--conf-file=/dev/null',
    '--no-resolv',
    '--no-hosts',
    '--log-facility=-',
  ];
  const place = [`--port=${port}`, '--listen-address=127.0.0.1', '--bind-interfaces'];
  return start('dnsmasq', [...alone, ...place, ...options], port);
}

export async function xrdp({ certFile, keyFile }: Identity): Promise<number> {
  const port = await freePort();
  const globals = [
    `port=tcp://127.0.0.1:${port}`,
    'fork=true',
    'security_layer=negotiate',
    'crypt_level=high',
    `certificate=${certFile}`,
    `key_file=${keyFile}`,
  ];
  const logging = [`LogFile=${scratchFolder()}/log`, 'EnableSyslog=false'];
  const config = ['[Globals]', ...globals, '[Logging]', ...logging, ''].join('\n');
  return start('xrdp', ['--nodaemon', '--config', file('xrdp.ini', config)], port);
}

/** A port that leads to another, so that a test can put a fixed server in a flawed one's place. */
export async function relay(to: number): Promise<Lab & { to: number; sent: Buffer[] }> {
  const state = { to, sent: [] as Buffer[] };
  const lab = await tcpLab((client) => {
    const server = connect(state.to, '127.0.0.1').on('error', () => client.destroy());
    client.on('data', (chunk: Buffer) => state.sent.push(chunk)).on('close', () => server.destroy());
    client.pipe(server).pipe(client);
  });
  return Object.assign(state, lab);
}

/** Answers each message from a function, and hangs up where that gives nothing. */
export async function answering(
  answer: (message: Buffer) => Buffer | string | undefined,
  greeting = '',
): Promise<number> {
  const lab = await tcpLab((socket) => {
    socket.write(greeting, 'latin1');
    socket.on('data', (message: Buffer) => {
      const response = answer(message);
      if (response === undefined) socket.destroy();
      else socket.write(typeof response === 'string' ? Buffer.from(response, 'latin1') : response);
    });
  });
  return lab.port;
}

/** Answers lines by their first words. */
export function lineServer(greeting: string, responses: Record<string, string>): Promise<number> {
  const replyTo = (line: string) => Object.entries(responses).find(([words]) => line.startsWith(words))?.[1];
  return answering((message) => replyTo(message.toString())?.concat('\r\n'), `${greeting}\r\n`);
}

/** Mocks the upstream of a DNS forwarder: over TCP, it has an address for every name. */
export function upstreamResolver(): Promise<number> {
  return answering((message) => {
    const { id, questions } = dnsPacket.streamDecode(message)!;
    const answers = [{ type: 'A' as const, name: questions![0]!.name, data: '192.0.2.1' }];
    const flags = dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE;
    return dnsPacket.streamEncode({ type: 'response', id, flags, questions, answers });
  });
}

const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');

function withLength(body: Buffer, write: (packet: Buffer) => void): Buffer {
  const packet = Buffer.concat([Buffer.alloc(4), body]);
  write(packet);
  return packet;
}

export function mongodb(wantsSignIn: boolean): Promise<number> {
  const sized = (body: Buffer) => withLength(body, (packet) => packet.writeInt32LE(packet.length));
  const document = (fields: string) => sized(Buffer.from(`${fields}\0`, 'latin1'));
  const [ok, failed] = ['\x01ok\0\0\0\0\0\0\0\xf0\x3f', '\x01ok\0\0\0\0\0\0\0\0\0'];
  const legacy = (fields: string) =>
    sized(Buffer.concat([hex('01000000 01000000 01000000'), Buffer.alloc(20), document(fields)]));
  const modern = (fields: string) =>
    sized(Buffer.concat([hex('01000000 01000000 dd070000 00000000 00'), document(fields)]));
  return answering((message) => {
    if (message.includes('isMaster')) return legacy(`\x08ismaster\0\x01\x10maxWireVersion\0\x15\0\0\0${ok}`);
    if (message.includes('buildInfo')) return modern(`\x02version\0\x06\0\0\x007.0.2\0${ok}`);
    if (!message.includes('count')) return undefined;
    return modern(wantsSignIn ? `${failed}\x10code\0\x0d\0\0\0` : `\x10n\0\0\0\0\0${ok}`);
  });
}

export function smb(isHardened: boolean): Promise<number> {
  const framed = (...parts: Buffer[]) =>
    withLength(Buffer.concat(parts), (packet) => packet.writeUInt32BE(packet.length - 4));
  const modern = (dialect: string) =>
    framed(
      hex('fe534d42 4000'),
      Buffer.alloc(58),
      hex(`4100 0${isHardened ? 3 : 1}00 ${dialect}`),
      Buffer.alloc(58),
    );
  return answering((message) => {
    if (message.includes('\xfeSMB', 0, 'latin1')) return modern('1103');
    if (message.includes('SMB 2.???')) return modern('ff02');
    if (isHardened || !message.includes('NT LM 0.12')) return undefined;
    return framed(hex('ff534d42 72'), Buffer.alloc(27), hex('11 0000 03'), Buffer.alloc(33));
  });
}

export function rdp(requiresNla: boolean): Promise<number> {
  return answering((message) => {
    if (message.length !== 19 || message[0] !== 3) return undefined;
    const offered = message[15]!;
    const outcome = offered & 2 ? '02 00 0800 02' : requiresNla ? '03 00 0800 05' : `02 00 0800 0${offered}`;
    return hex(`03000013 0ed0 0000 1234 00 ${outcome}000000`);
  });
}

export function vnc(securityType: number): Promise<number> {
  return answering(() => Buffer.of(1, securityType), 'RFB 003.008\n');
}

/** Announces both versions of SSH, whether or not it has the first. */
export function oldSsh(hasVersion1: boolean): Promise<number> {
  const list = (names: string) =>
    withLength(Buffer.from(names), (packet) => packet.writeUInt32BE(names.length));
  const lists = [
    'curve25519-sha256',
    'ssh-ed25519',
    'aes128-ctr',
    'aes128-ctr',
    'hmac-sha2-256',
    'hmac-sha2-256',
  ];
  const kexinit = withLength(Buffer.concat([hex('04 14'), Buffer.alloc(16), ...lists.map(list)]), (packet) =>
    packet.writeUInt32BE(packet.length - 4),
  );
  const publicKey = Buffer.concat([hex('00000023 0000000000 02'), Buffer.alloc(34)]);
  const answer = (message: Buffer) =>
    message.includes('SSH-2.0') ? kexinit : hasVersion1 ? publicKey : undefined;
  return answering(answer, 'SSH-1.99-Cisco-1.25\r\n');
}
