export interface Software {
  product: string | null;
  version: string | null;
}

export interface Recognition extends Partial<Software> {
  /** Overrides the service's own name, for protocols that greet alike. */
  service?: string;
  banner?: string;
}

/** Sends a message on a new connection and gives the response, which is empty if none came. */
export type Ask = (message: Buffer, options?: { afterGreeting: boolean }) => Promise<Buffer>;

/** A protocol, and how to recognise its responses. */
export interface Service {
  name: string;
  /** Its usual name when it runs inside TLS, if it has one. */
  nameOverTls?: string;
  /** The probe for a service that waits for the client. It is harmless to any other service. */
  probe?: Buffer;
  /** Sees every response, to whichever probe. Undefined while the response is too short to tell. */
  recognise(response: Buffer): Recognition | undefined;
  /** Sends further requests for what the first response did not show. */
  enquire?(known: Recognition, ask: Ask): Promise<Recognition | undefined>;
}

/** Each pattern's first group, if it has one, is the version. */
export type ProductPatterns = readonly (readonly [product: string, pattern: RegExp])[];

export function findProduct(text: string, patterns: ProductPatterns): Partial<Software> {
  for (const [product, pattern] of patterns) {
    const match = pattern.exec(text);
    if (match) return { product, version: match[1]?.replace(/\.$/, '') ?? null };
  }
  return {};
}

/** The start of a response as text, one character a byte. */
export function textOf(response: Buffer): string {
  return response.toString('latin1', 0, 8192);
}

export function firstLine(text: string): string {
  return /^[^\r\n]*/.exec(text)?.[0].trim() ?? '';
}

export function fromHex(...parts: string[]): Buffer {
  return Buffer.from(parts.join('').replaceAll(' ', ''), 'hex');
}
