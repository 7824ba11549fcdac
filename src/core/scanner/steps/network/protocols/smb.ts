import type { Unit } from '../../../engine/step.js';
import { magicOf, SMB1, SMB2, smb1Negotiate, smb2Negotiate } from '../../../protocols/services/smb.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';
import { nmapScript, type Proof } from '../service-check.js';

/** Offsets in a negotiate response, with its NetBIOS header. */
const OLD = { status: 9, wordCount: 36, dialect: 37, securityMode: 39, signingRequired: 0x08 };
const NEW = { status: 12, securityMode: 70, signingRequired: 0x02 };
const WORDS_OF_NT_LM = 17;

/** Negotiates once in each generation of the protocol, and sets up no session. */
export async function examineSmb(
  place: ServicePlace,
  unit: Unit,
): Promise<{ version1?: Proof; unsigned?: Proof }> {
  // A server hangs up on a generation that it does not speak.
  const negotiate = (request: Buffer): Promise<Buffer | undefined> =>
    talk(place, unit, (session) => session.attempt(request, (response) => magicOf(response) !== undefined));
  const modern = newSecurityMode(await negotiate(smb2Negotiate()));
  const old = oldSecurityMode(await negotiate(smb1Negotiate()));
  if (modern === undefined && old === undefined) throw unexpected('no dialect of SMB was accepted');

  const port = ['--script-args', `smbport=${place.port}`];
  const unsignedIn = (generation: string, mode: number, script: string): Proof => ({
    summary: `The server does not require signing in ${generation}`,
    exchanges: [{ request: `${generation} NEGOTIATE`, response: `SecurityMode: 0x${mode.toString(16)}` }],
    command: nmapScript(place, script, ...port),
  });
  const version1 = {
    summary: 'The server accepted NT LM 0.12, the dialect of SMB 1',
    exchanges: [{ request: 'SMB 1 NEGOTIATE, offering only NT LM 0.12', response: 'Dialect: NT LM 0.12' }],
    command: nmapScript(place, 'smb-protocols', ...port),
  };

  const facts = old === undefined ? {} : { version1 };
  if (modern !== undefined && !(modern & NEW.signingRequired))
    return { ...facts, unsigned: unsignedIn('SMB 2', modern, 'smb2-security-mode') };
  if (old !== undefined && !(old & OLD.signingRequired))
    return { ...facts, unsigned: unsignedIn('SMB 1', old, 'smb-security-mode') };
  return facts;
}

function newSecurityMode(response: Buffer | undefined): number | undefined {
  if (!response || magicOf(response) !== SMB2 || response.length <= NEW.securityMode) return undefined;
  return response.readUInt32LE(NEW.status) === 0 ? response[NEW.securityMode] : undefined;
}

function oldSecurityMode(response: Buffer | undefined): number | undefined {
  if (!response || magicOf(response) !== SMB1 || response.length <= OLD.securityMode) return undefined;
  const isAccepted =
    response.readUInt32LE(OLD.status) === 0 &&
    response[OLD.wordCount] === WORDS_OF_NT_LM &&
    response.readUInt16LE(OLD.dialect) === 0;
  return isAccepted ? response[OLD.securityMode] : undefined;
}
