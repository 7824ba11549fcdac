import { formatEndpoint } from '../../../../platform/net/host.js';
import { shellLine, truncate } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { POSTGRES_SSL_REQUEST } from '../../../protocols/tls/starttls.js';
import { type ProtocolSession, type ServicePlace, talk, unexpected } from '../protocol-session.js';
import type { Proof } from '../service-check.js';

const ROLE = 'postgres';
const PROTOCOL_3 = 0x0003_0000;
const AUTHENTICATION = { none: 0, clearText: 3 };
const TERMINATE = Buffer.from('X\0\0\0\x04');
/** The SQLSTATE classes of a refused client and an unknown database, and PgBouncer's code for both. */
const REFUSAL = /^(?:28|3D|08P01)/;

interface StartupResponse {
  /** The code of the authentication that the server asked for, unless it refused outright. */
  method: number | undefined;
  settings: Map<string, string>;
  error: { code: string; message: string } | undefined;
}

export interface PostgresFacts {
  open?: Proof;
  clearText?: Proof;
}

/** Opens a session as far as the server's first demand, with and without TLS: each has its own rules. */
export async function examinePostgres(place: ServicePlace, unit: Unit): Promise<PostgresFacts> {
  const plain = await talk(place, unit, start);
  if (plain.method === AUTHENTICATION.none)
    return openFacts(place, plain, place.tls ? 'require' : 'disable', unit);
  if (place.tls) return {};

  const secured = await talk(place, unit, async (session) => {
    if ((await session.ask(POSTGRES_SSL_REQUEST, () => true)).toString() !== 'S') return undefined;
    await session.startTls();
    return start(session);
  });
  const clearText = {
    summary: 'PostgreSQL asks for the password itself on a connection without TLS',
    exchanges: [{ request: `StartupMessage user=${ROLE}`, response: 'AuthenticationCleartextPassword' }],
    command: psql(place, 'disable'),
  };
  return {
    ...(secured?.method === AUTHENTICATION.none && openFacts(place, secured, 'require', unit)),
    ...(plain.method === AUTHENTICATION.clearText && { clearText }),
  };
}

function openFacts(
  place: ServicePlace,
  { settings, error }: StartupResponse,
  sslMode: string,
  unit: Unit,
): PostgresFacts {
  noteVersion(place, settings.get('server_version') ?? '', unit);
  const isSuperuser = settings.get('is_superuser') === 'on';
  const outcome = error ? `Error: ${error.message}` : `is_superuser: ${isSuperuser ? 'on' : 'off'}`;
  const open: Proof = {
    summary: error
      ? `PostgreSQL asked for no password, and only then turned ${ROLE} away: it trusts any role that exists`
      : `PostgreSQL let ${ROLE} in without a password`,
    severity: isSuperuser ? 'critical' : 'high',
    exchanges: [{ request: `StartupMessage user=${ROLE}`, response: `AuthenticationOk\n${outcome}` }],
    command: psql(place, sslMode),
  };
  return { open };
}

function noteVersion(place: ServicePlace, stated: string, unit: Unit): void {
  const version = /^\d{1,3}(?:\.\d{1,3}){1,2}/.exec(stated)?.[0];
  if (!version) return;
  const proof = `server_version: ${truncate(stated, 100)}`;
  unit.observe({
    kind: 'technology',
    data: {
      place: formatEndpoint(place),
      name: 'PostgreSQL',
      version,
      category: 'server',
      found_on: null,
      proof,
    },
  });
}

function psql({ host, port }: ServicePlace, sslMode: string): string {
  return shellLine(
    'psql',
    '-w',
    `host=${host} port=${port} user=${ROLE} sslmode=${sslMode}`,
    '-c',
    '\\conninfo',
  );
}

async function start(session: ProtocolSession): Promise<StartupResponse> {
  const startup = Buffer.concat([
    Buffer.alloc(8),
    Buffer.from(`user\0${ROLE}\0application_name\0parapet\0\0`),
  ]);
  startup.writeUInt32BE(startup.length);
  startup.writeUInt32BE(PROTOCOL_3, 4);
  const welcome = welcomeIn(await session.ask(startup, (response) => welcomeIn(response) !== undefined));
  if (!welcome || (welcome.method === undefined && !REFUSAL.test(welcome.error?.code ?? ''))) {
    throw unexpected(welcome?.error?.message ?? 'it is not PostgreSQL');
  }
  if (welcome.method === AUTHENTICATION.none && !welcome.error) session.leaveWith(TERMINATE);
  return welcome;
}

/** Undefined until the server has finished speaking. */
function welcomeIn(response: Buffer): StartupResponse | undefined {
  const welcome: StartupResponse = { method: undefined, settings: new Map(), error: undefined };
  for (let at = 0; at + 5 <= response.length; ) {
    const type = response.toString('latin1', at, at + 1);
    const end = at + 1 + Math.max(4, response.readUInt32BE(at + 1));
    if (!'RSKNEZv'.includes(type)) return { ...welcome, method: undefined };
    if (end > response.length) return undefined;
    const body = response.subarray(at + 5, end);
    const fields = body.toString().split('\0');
    const field = (tag: string): string => fields.find((text) => text.startsWith(tag))?.slice(1) ?? '';

    if (type === 'R' && body.length >= 4) welcome.method = body.readUInt32BE(0);
    if (type === 'S') welcome.settings.set(fields[0] ?? '', fields[1] ?? '');
    if (type === 'E') welcome.error = { code: field('C'), message: truncate(field('M'), 200) };
    if (type === 'E' || type === 'Z' || (type === 'R' && welcome.method !== AUTHENTICATION.none))
      return welcome;
    at = end;
  }
  return undefined;
}
