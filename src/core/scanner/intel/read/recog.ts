import { RE2JS } from 're2js';
import { BadFile } from '../../../shared/readers/problems.js';
import type { Text } from '../../../shared/readers/text.js';
import { type XmlElement, xmlElements } from '../../../shared/readers/xml.js';
import { truncate } from '../../../shared/support/text.js';
import { BANNER_KINDS, type Fingerprint } from '../fingerprints.js';
import { isName, type ParsedFeed } from './parsed-feed.js';

const MAX_FINGERPRINTS = 10_000;
const MAX_PATTERN_LENGTH = 4000;
/** Recog's patterns are Ruby's, in which "multiline" lets a dot match a line break. */
const FLAGS = {
  REG_ICASE: RE2JS.CASE_INSENSITIVE,
  REG_MULTILINE: RE2JS.DOTALL,
  REG_DOT_NEWLINE: RE2JS.DOTALL,
};

export async function readRecog(file: Text): Promise<ParsedFeed> {
  const fingerprints: Fingerprint[] = [];
  let [matches, skipped] = ['', 0];
  for await (const element of xmlElements(file, { records: ['fingerprints/fingerprint'] })) {
    matches = element.parent?.attribute('matches') ?? '';
    const fingerprint = fingerprintOf(element);
    if (isRunnable(fingerprint)) fingerprints.push(fingerprint);
    else skipped++;
    if (fingerprints.length > MAX_FINGERPRINTS) throw new BadFile('it has too many fingerprints');
  }
  if (fingerprints.length === 0) throw new BadFile('it holds no fingerprint that can be used');
  if (!BANNER_KINDS.some((kind) => kind === matches)) {
    throw new BadFile(
      `its fingerprints are for "${truncate(matches, 60)}", and only those for ${BANNER_KINDS.join(', ')} are used`,
    );
  }
  return {
    feed: 'recog',
    entries: new Map([[matches, fingerprints]]),
    date: undefined,
    isPart: true,
    skipped,
  };
}

function fingerprintOf(element: XmlElement): Fingerprint {
  const parameters = new Map(
    element.all('param').map((param) => {
      const position = Number(param.attribute('pos'));
      return [param.attribute('name'), position > 0 ? `{${position}}` : param.attribute('value')];
    }),
  );
  // A value may quote other parameters.
  const field = (name: string): string | undefined =>
    parameters
      .get(`service.${name}`)
      ?.replace(/\{([a-z][\w.]*)\}/g, (_, other) => parameters.get(other) ?? '');
  const cpe = /^cpe:\/a:([\w.-]+:[\w.-]+):/.exec(parameters.get('service.cpe23') ?? '')?.[1];
  const flags = Object.entries(FLAGS).filter(([name]) => element.attribute('flags').includes(name));
  return {
    pattern: element.exactAttribute('pattern'),
    flags: flags.reduce((all, [, flag]) => all | flag, RE2JS.MULTILINE),
    product: field('product'),
    vendor: field('vendor'),
    version: field('version'),
    cpe: cpe && isName(cpe) ? cpe : undefined,
  };
}

function isRunnable({ pattern, flags }: Fingerprint): boolean {
  try {
    return pattern !== '' && pattern.length <= MAX_PATTERN_LENGTH && Boolean(RE2JS.compile(pattern, flags));
  } catch {
    return false;
  }
}
