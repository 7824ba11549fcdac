import { isAddress } from '../../../../platform/net/address.js';

export interface SpfTerm {
  text: string;
  /** `+`, `-`, `~` or `?`; or `=` for a modifier. */
  qualifier: string;
  name: string;
  /** A domain or an address. */
  argument: string | undefined;
  prefixLength: number | undefined;
  isValid: boolean;
}

const MODIFIER = /^([a-z][\w.-]*)=(.*)$/;
const MECHANISM = /^([+~?-]?)([a-z\d]+)(?::(.+?))?(?:\/(\d{1,3}))?(\/\/\d{1,3})?$/;

/** By the grammar of RFC 7208. */
export function termsOf(record: string): SpfTerm[] {
  return record.trim().split(/ +/).slice(1).map(termOf);
}

function termOf(text: string): SpfTerm {
  const modifier = MODIFIER.exec(text.toLowerCase());
  if (modifier) {
    const [, name = '', argument = ''] = modifier;
    const isValid = name !== 'redirect' || isDomainSpec(argument);
    return { text, qualifier: '=', name, argument, prefixLength: undefined, isValid };
  }
  const [, qualifier, name = '', argument, prefix, secondPrefix] = MECHANISM.exec(text.toLowerCase()) ?? [];
  const prefixLength = prefix === undefined ? undefined : Number(prefix);
  const isValid = fits(name, argument, prefixLength) && (!secondPrefix || name === 'a' || name === 'mx');
  return { text, qualifier: qualifier || '+', name, argument, prefixLength, isValid };
}

function fits(name: string, argument: string | undefined, prefixLength: number | undefined): boolean {
  const isBare = prefixLength === undefined;
  switch (name) {
    case 'all':
      return argument === undefined && isBare;
    case 'ip4':
      return isAddress(argument ?? '') && !argument?.includes(':') && (isBare || prefixLength <= 32);
    case 'ip6':
      return isAddress(argument ?? '') && Boolean(argument?.includes(':')) && (isBare || prefixLength <= 128);
    case 'a':
    case 'mx':
      return (argument === undefined || isDomainSpec(argument)) && (isBare || prefixLength <= 32);
    case 'ptr':
      return (argument === undefined || isDomainSpec(argument)) && isBare;
    case 'include':
    case 'exists':
      return isDomainSpec(argument ?? '') && isBare;
    default:
      return false;
  }
}

function isDomainSpec(text: string): boolean {
  return /^[\x21-\x7e]+$/.test(text) && (text.includes('%{') || /\.[a-z\d-]*[a-z][a-z\d-]*\.?$/.test(text));
}
