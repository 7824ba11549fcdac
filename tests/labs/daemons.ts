import { getDiffieHellman } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { programPath } from '../support/programs.js';
import { atEnd, scratchFolder, waitFor } from '../support/resources.js';
import type { Identity } from './certificates.js';
import { accepts, freePort } from './ports.js';

// Each of these is the real program, on loopback, with all its files in a scratch folder.

async function untilListening(program: string, child: Promise<{ all: string }>, port: number): Promise<void> {
  const exited = child.then(({ all }) => Promise.reject(new Error(`${program} ended: ${all}`)));
  await Promise.race([exited, waitFor(program, () => accepts(port))]);
  exited.catch(() => {});
}

export async function start(
  program: string,
  args: string[],
  port: number,
  killSignal: NodeJS.Signals = 'SIGTERM',
): Promise<number> {
  const child = execa(programPath(program)!, args, { reject: false, all: true, stdin: 'ignore', killSignal });
  atEnd(() => child.kill() && child);
  await untilListening(program, child, port);
  return port;
}

/** For a program that forks. Its whole process group ends with its input, so also when the tests are killed. */
export async function startGroup(
  program: string,
  args: string[],
  port: number,
  env: Record<string, string> = {},
): Promise<void> {
  const script = '{ "$@"; kill -9 0; } & read -r _; kill -9 0';
  const group = execa('sh', ['-c', script, 'sh', programPath(program)!, ...args], {
    env,
    detached: true,
    reject: false,
    all: true,
  });
  atEnd(() => group.stdin.end() && group);
  await untilListening(program, group, port);
}

export function file(name: string, content: string): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

export interface NginxServer {
  port: number;
  identities?: Identity[];
  http2?: boolean;
  directives?: string;
}

export async function nginx(
  servers: NginxServer[],
  root = join(file('index.html', '<h1>Hello</h1>'), '..'),
): Promise<void> {
  const folder = scratchFolder();
  const blocks = servers.map(({ port, identities = [], http2, directives = '' }) => {
    const keys = identities.map(
      ({ certFile, keyFile }) => `ssl_certificate ${certFile}; ssl_certificate_key ${keyFile};`,
    );
    return `server { listen 127.0.0.1:${port} ${keys.length > 0 ? 'ssl' : ''} ${http2 ? 'http2' : ''}; root ${root}; ${keys.join(' ')} ${directives} }`;
  });
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder};`,
  );
  const config = `daemon off; master_process off; pid ${folder}/pid; error_log stderr crit; events { worker_connections 2048; }
    http { access_log off; default_type text/html; ${temporary.join(' ')} ${blocks.join('\n')} }`;
  await start(
    'nginx',
    ['-e', 'stderr', '-p', folder, '-c', file('nginx.conf', config)],
    servers.at(-1)!.port,
  );
}

/** The 1024-bit group of RFC 2409, as a file for `ssl_dhparam`. */
export function weakDhParameters(): string {
  const der = Buffer.concat([
    Buffer.from('30818702818100', 'hex'),
    getDiffieHellman('modp2').getPrime(),
    Buffer.of(2, 1, 2),
  ]);
  const lines = der.toString('base64').replace(/.{64}/g, '$&\n');
  return file('dh.pem', `-----BEGIN DH PARAMETERS-----\n${lines}\n-----END DH PARAMETERS-----\n`);
}

export async function sshd(port: number, directives = ''): Promise<number> {
  const key = join(scratchFolder(), 'host_key');
  await execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const config = file(
    'sshd_config',
    `ListenAddress 127.0.0.1:${port}\nHostKey ${key}\nPidFile none\n${directives}\n`,
  );
  return start('sshd', ['-D', '-e', '-f', config], port);
}

export function redis(port: number, ...options: string[]): Promise<number> {
  return start(
    'redis-server',
    ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', '--dir', scratchFolder(), ...options],
    port,
  );
}

export function memcached(port: number, ...options: string[]): Promise<number> {
  return start('memcached', ['-l', '127.0.0.1', '-p', `${port}`, '-U', '0', ...options], port);
}

/**
 * @param identity With one, it offers TLS.
 * @param rules The lines of `pg_hba.conf`. By default it trusts everyone.
 */
export async function postgres(identity?: Identity, rules?: string) {
  const [data, port] = [join(scratchFolder(), 'data'), await freePort()];
  await execa(programPath('initdb')!, [
    '-D',
    data,
    '-U',
    'parapet',
    '-A',
    'trust',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ]);
  const tls = identity
    ? ['ssl=on', `ssl_cert_file=${identity.certFile}`, `ssl_key_file=${identity.keyFile}`]
    : [];
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'fsync=off',
    ...tls,
    ...(rules ? [`hba_file=${file('pg_hba.conf', rules)}`] : []),
  ];
  const ready = () =>
    execa(programPath('pg_isready')!, ['-h', '127.0.0.1', '-p', `${port}`, '-U', 'parapet'], {
      reject: false,
    });
  async function restart() {
    await start('postgres', ['-D', data, ...settings.flatMap((setting) => ['-c', setting])], port, 'SIGINT');
    await waitFor('PostgreSQL', async () => (await ready()).exitCode === 0);
  }
  /** Kills the server with all its processes. */
  async function crash() {
    const [main] = readFileSync(join(data, 'postmaster.pid'), 'utf8').split('\n');
    process.kill(Number(main), 'SIGSTOP');
    const pids = [
      ...readFileSync(`/proc/${main}/task/${main}/children`, 'utf8').split(' ').filter(Boolean),
      main,
    ];
    for (const pid of pids) process.kill(Number(pid), 'SIGKILL');
    await waitFor('its end', () => !existsSync(`/proc/${main}`));
  }
  await restart();
  return {
    port,
    crash,
    restart,
    url: (database = 'postgres') => `postgres://parapet@127.0.0.1:${port}/${database}`,
  };
}
