import { open } from 'node:fs/promises';
import type { Archive } from '../archive.js';
import { APP_LIMITS } from '../limits.js';

const BLOCK_MAGIC = 'APK Sig Block 42';
const FOOTER_BYTES = 24;

/** The common name that the SDK gives to its debug key, after its length of 13 as in DER. */
const DEBUG_NAME = '\rAndroid Debug';

/** Looks in the signing block of today's schemes, or else in the JAR signature. Neither is verified. */
export async function hasDebugCertificate(archive: Archive): Promise<boolean> {
  const jarSignature = archive.names.find((name) => /^META-INF\/[^/]+\.(?:RSA|DSA|EC)$/.test(name));
  const signature =
    (await signingBlockOf(archive)) ??
    (jarSignature ? await archive.startOf(jarSignature, APP_LIMITS.documentBytes) : undefined);
  return signature?.includes(DEBUG_NAME) ?? false;
}

/** It lies just before the list of entries, and ends with its size and its magic. */
async function signingBlockOf({ path, directoryOffset }: Archive): Promise<Buffer | undefined> {
  const file = await open(path);
  try {
    const last = async (length: number): Promise<Buffer> => {
      const size = Math.min(length, directoryOffset, APP_LIMITS.documentBytes);
      return (await file.read(Buffer.alloc(size), 0, size, directoryOffset - size)).buffer;
    };
    const footer = await last(FOOTER_BYTES);
    return footer.toString('latin1', 8) === BLOCK_MAGIC ? await last(footer.readUInt32LE(0)) : undefined;
  } finally {
    await file.close();
  }
}
