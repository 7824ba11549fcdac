import { parse as parseDomain } from 'tldts';

/** Top-level domains that more often end a file's name, or a property's in a script. */
const FILE_ENDING =
  /\.(?:sh|py|pl|md|do|rs|so|cc|ps|pm|ac|id|zip|mov|map|cab|java|name|page|data|save|properties|search|host)$/i;
const PRIVATE_ENDING =
  /(?:^|\.)localhost$|\.(?:test|example|invalid|local|internal|intranet|lan|corp|home)$/i;

/** Whether a word inside a URL reads as the name of a host, and not of a file. */
export function isHostLike(word: string): boolean {
  if (!/^[\p{L}\d_.-]+$/u.test(word) || FILE_ENDING.test(word)) return false;
  return PRIVATE_ENDING.test(word) || (word.includes('.') && parseDomain(word).isIcann === true);
}
