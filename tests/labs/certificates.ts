import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import * as x509 from '@peculiar/x509';
import { scratchFolder } from '../support/resources.js';

const DAY_MS = 86_400_000;

export interface Identity {
  key: string;
  cert: string;
  der: Buffer;
  keyFile: string;
  certFile: string;
  subject: string;
  privateKey: webcrypto.CryptoKey;
}

interface Wish {
  names?: string[];
  issuer?: Identity;
  isAuthority?: boolean;
  /** In days from now. */
  valid?: [from: number, to: number];
  rsaBits?: number;
  hash?: string;
}

export async function certificate(wish: Wish = {}): Promise<Identity> {
  const {
    names = ['localhost', '127.0.0.1'],
    issuer,
    isAuthority = false,
    valid = [-1, 365],
    rsaBits,
    hash = 'SHA-256',
  } = wish;
  const algorithm = rsaBits
    ? { name: 'RSASSA-PKCS1-v1_5', modulusLength: rsaBits, publicExponent: Uint8Array.of(1, 0, 1), hash }
    : { name: 'ECDSA', namedCurve: 'P-256', hash };
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
  const subject = `CN=${names[0]}`;
  const alternatives = names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }) as const);
  const made = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer?.subject ?? subject,
    notBefore: new Date(Date.now() + valid[0] * DAY_MS),
    notAfter: new Date(Date.now() + valid[1] * DAY_MS),
    publicKey: keys.publicKey,
    signingKey: issuer?.privateKey ?? keys.privateKey,
    signingAlgorithm: { name: (issuer?.privateKey ?? keys.privateKey).algorithm.name, hash },
    extensions: [
      new x509.BasicConstraintsExtension(isAuthority),
      new x509.SubjectAlternativeNameExtension(alternatives),
    ],
  });

  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  const cert = `${made.toString('pem')}\n`;
  const folder = scratchFolder();
  const [keyFile, certFile] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  writeFileSync(keyFile, key, { mode: 0o600 });
  writeFileSync(certFile, cert);
  return {
    key,
    cert,
    der: Buffer.from(made.rawData),
    keyFile,
    certFile,
    subject,
    privateKey: keys.privateKey,
  };
}
