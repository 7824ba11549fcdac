import type { DetectedTechnology, TechnologyCategory } from '../../shared/contracts/observations.js';

export type Sign = Omit<DetectedTechnology, 'place' | 'found_on'>;

/** How a product shows itself. What a pattern matches is quoted, and its first group is the version. */
export interface Signature {
  name: string;
  category: TechnologyCategory;
  /** In the response's head, one `name: value` a line, with the names in lower case. */
  header?: RegExp;
  /** In the name of a cookie that the site sets. Not enough alone: a session that the user gave sets none. */
  cookie?: RegExp;
  /** In the path of a script, style or image of the same origin. */
  asset?: RegExp;
  /** In the path and query of such an asset, where the product puts its version to defeat caches. */
  stamp?: RegExp;
  /** In the path of a page that was linked to and served. */
  page?: RegExp;
  /** Anchored on a tag or a bracket, so that an article about the product does not match. */
  body?: RegExp;
  /** In the body of an error response. */
  error?: RegExp;
}

/** A pattern for any of these header lines. A bare name ends in its colon, which keeps its value unquoted. */
export function headers(...lines: string[]): RegExp {
  return new RegExp(`^(?:${lines.join('|')})`, 'im');
}
