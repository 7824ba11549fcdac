import { randomBytes } from 'node:crypto';

/** A path in the parts that servers have rules for. */
export interface PathParts {
  /** With the dot of a hidden file. */
  before: string;
  stem: string;
  /** The extensions, or the slash of a folder. */
  after: string;
}

export function partsOf({ pathname }: Pick<URL, 'pathname'>): PathParts {
  const end = pathname.endsWith('/') ? pathname.length - 1 : pathname.length;
  const nameAt = pathname.lastIndexOf('/', end - 1) + 1;
  const stemAt = pathname[nameAt] === '.' ? nameAt + 1 : nameAt;
  const dotAt = pathname.indexOf('.', stemAt);
  const stemEnd = dotAt === -1 ? end : dotAt;
  return {
    before: pathname.slice(0, stemAt) || '/',
    stem: pathname.slice(stemAt, stemEnd),
    after: pathname.slice(stemEnd),
  };
}

/** A name that no site has. It always holds a digit. */
export function randomStem(bytes = 5): string {
  return `q7${randomBytes(bytes).toString('hex')}`;
}

/** The URL under another name, in the same folder and of the same kind. */
export function siblingOf(url: URL, stem: string): URL {
  const { before, after } = partsOf(url);
  return new URL(`${url.origin}${before}${stem}${after}${url.search}`);
}

/** A path that no site has, beside this one. */
export function madeUpBeside({ origin, pathname }: URL): URL {
  return siblingOf(new URL(origin + pathname), randomStem());
}
