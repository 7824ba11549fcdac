import { crc32 } from 'node:zlib';
import type { Sketch } from '../../engine/control.js';
import type { Profile } from './profile.js';

const SAMPLED = 20;
const HASH_LENGTH = 4;
const RESEMBLING_SHARE = 0.6;

/**
 * Some features of a response, as hashes of four characters run together. They are too short to give back the
 * words, so a sketch can be stored of any page.
 */
export type Sample = string;

/** How a response stands to a sketch. Each is false where the status, the format or the destination differs. */
export interface Resemblance {
  structure: boolean;
  words: boolean;
  /** The words are enough to know it by, whatever its markup. */
  isUnmistakable: boolean;
  headers: boolean;
  /** Nothing has changed but echoes, ids and times, and there is something to go by. */
  isIdentical: boolean;
}

/** @param layout Another page of the site. */
export function sketchOf(profile: Profile, layout?: Profile): Sketch {
  const { status, format, destination, structure, phrases, headers } = profile;
  const own = (features: Set<string>, shared?: Set<string>): string[] =>
    [...features].filter((feature) => !shared?.has(feature));
  const ownPhrases = own(phrases, layout?.phrases);
  return {
    status,
    format,
    destination: sampleOf([destination]),
    structure: sampleOf(structure),
    size: structure.size,
    ownStructure: sampleOf(own(structure, layout?.structure)),
    ownPhrases: sampleOf(ownPhrases.length > 0 ? ownPhrases : phrases),
    headers: sampleOf(headers),
    digest: digestOf(profile),
  };
}

export function resemblanceOf(profile: Profile, sketch: Sketch): Resemblance {
  const { status, format, destination, structure, phrases, headers } = profile;
  const isComparable =
    Math.floor(status / 100) === Math.floor(sketch.status / 100) &&
    format === sketch.format &&
    sampleOf([destination]) === sketch.destination;
  const holds = (sample: Sample, features: Set<string>): boolean =>
    isComparable && shareIn(sample, features) >= RESEMBLING_SHARE;

  // A fix may take one element away, which of a tiny page is much.
  const keeps = (sample: Sample): boolean =>
    holds(sample, structure) ||
    (isComparable &&
      sample.length === 2 * HASH_LENGTH &&
      sketch.size === 2 &&
      shareIn(sample, structure) > 0 &&
      structure.size === 1);
  // Any page holds all of a sample of nothing, and most hold a lone <p>.
  const words = holds(sketch.ownPhrases, phrases) && (sketch.ownPhrases !== '' || phrases.size === 0);
  const isOfItsSize = structure.size <= 2 * sketch.size + 2;
  return {
    structure: keeps(sketch.structure) && keeps(sketch.ownStructure) && (isOfItsSize || words),
    words,
    isUnmistakable: words && sketch.ownPhrases.length >= 4 * HASH_LENGTH,
    headers: holds(sketch.headers, headers),
    isIdentical: isComparable && structure.size + phrases.size > 0 && digestOf(profile) === sketch.digest,
  };
}

/** A sketch on one line, for a report. A scan that has only the report compares it with its own. */
export function briefOf({ format, structure, ownPhrases }: Sketch): string {
  return [format, structure, ownPhrases].join(' ');
}

export function resemblanceOfBriefs(
  earlier: string,
  later: string,
): Pick<Resemblance, 'structure' | 'words'> {
  const [then, now] = [earlier.split(' '), later.split(' ')];
  const keeps = (part: number): boolean => {
    const present = hashesIn(now[part] ?? '');
    // A full sample says nothing of the hashes above its last.
    const last = present[SAMPLED - 1];
    const known = hashesIn(then[part] ?? '').filter((hash) => last === undefined || hash <= last);
    const kept = known.filter((hash) => present.includes(hash)).length;
    const isAlike = known.length > 0 ? kept >= RESEMBLING_SHARE * known.length : then[part] === now[part];
    return then[0] === now[0] && isAlike;
  };
  return { structure: keeps(1), words: keeps(2) };
}

/** The lowest hashes, which is a fair draw and the same each time. */
export function sampleOf(features: Iterable<string>): Sample {
  return [...new Set(Array.from(features, hashOf))].sort().slice(0, SAMPLED).join('');
}

/** The share of a sample that is among some features. 1 for an empty sample. */
export function shareIn(sample: Sample, features: Iterable<string>): number {
  const hashes = hashesIn(sample);
  const present = new Set(Array.from(features, hashOf));
  return hashes.length === 0 ? 1 : hashes.filter((hash) => present.has(hash)).length / hashes.length;
}

function hashesIn(sample: Sample): string[] {
  return sample.match(new RegExp(`.{${HASH_LENGTH}}`, 'g')) ?? [];
}

function digestOf({ structure, phrases }: Profile): string {
  return hashOf([...structure, ...phrases].sort().join('\n'));
}

export function hashOf(feature: string): string {
  return (crc32(feature) % 36 ** HASH_LENGTH).toString(36).padStart(HASH_LENGTH, '0');
}
