import { type Finding, MANUAL_SOURCE, OWN_SOURCE } from '../../../core/shared/contracts/index.js';

export function nameOfSource(source: string): string {
  if (source === OWN_SOURCE) return 'Scan';
  return source === MANUAL_SOURCE ? 'Manual' : source;
}

/** The host in a finding's location. A file has none. */
export function hostOf({ location }: Pick<Finding, 'location'>): string | undefined {
  const authority = /^https?:\/\/([^/?#]+)/.exec(location)?.[1] ?? location;
  const [, inBrackets, name] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?$/i.exec(authority) ?? [];
  return inBrackets ?? name ?? (/^[\da-f:]+$/i.test(authority) ? authority : undefined);
}
