import { canonicalAddress, isAddress } from '../../platform/net/address.js';
import { parseHost } from '../../platform/net/host.js';
import { storable } from '../../platform/store/sql.js';
import { ParapetError } from '../../shared/support/errors.js';

/** How one source refers to an asset. */
export interface HostReference {
  /** Canonical: a name, or else an address. */
  host: string;
  address?: string | null;
  /** Its `--asset` name. */
  label?: string | null;
  /** The target of the scan that gave that name. */
  target?: string | null;
}

export const MAX_NAME_LENGTH = 100;
const DIGITS_SORTED = 8;

export function keyOfName(name: string): string {
  const lower = storable(name.normalize('NFC').toLowerCase());
  return lower.replace(/\d+/g, (digits) => digits.padStart(DIGITS_SORTED, '0'));
}

export function asHost(text: string | null | undefined): string | null {
  try {
    return text ? parseHost(text.trim()) : null;
  } catch (error) {
    if (error instanceof ParapetError) return null;
    throw error;
  }
}

export function asAddress(text: string | null | undefined): string | null {
  const bare = text?.trim().replace(/^\[(.*)\]$/, '$1') ?? '';
  return isAddress(bare) && !bare.includes('%') ? canonicalAddress(bare) : null;
}
