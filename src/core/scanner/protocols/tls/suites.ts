import type { TlsVersion } from '../../../shared/contracts/tls.js';
import { SUITE_NAMES } from './suite-names.js';

// Some servers read only the first 128 suites of a hello.
const SUITES_PER_HELLO = 120;

const groupsOfGeneration = new Map<boolean, number[][]>();

export function nameOfSuite(id: number): string {
  return SUITE_NAMES.get(id) ?? formatSuiteId(id);
}

export function formatSuiteId(id: number): string {
  return `0x${id
    .toString(16)
    .toUpperCase()
    .padStart(id > 0xffff ? 6 : 4, '0')}`;
}

/** Such as `ECDHE_RSA`. Empty for the suites of TLS 1.3, which leave it to extensions. */
export function keyExchangeOf(name: string): string {
  return /^(?:OLD_)?(?:TLS|SSL)_(.+?)_WITH_(?!.*_MGM_)/.exec(name)?.[1] ?? '';
}

export function isChaCha(id: number): boolean {
  return nameOfSuite(id).includes('CHACHA20');
}

/**
 * Every suite of a version, in lists that fit one hello. The everyday ones share the first, which saves
 * merging orders. ChaCha20 goes last, as some servers put it first for a client that does.
 */
export function suiteGroups(version: TlsVersion): readonly (readonly number[])[] {
  const isTls13 = version === 'TLSv1.3';
  const groups = groupsOfGeneration.get(isTls13) ?? groupSuites(isTls13);
  groupsOfGeneration.set(isTls13, groups);
  return groups;
}

function groupSuites(isTls13: boolean): number[][] {
  const exchangeOf = (id: number): string => keyExchangeOf(nameOfSuite(id));
  const all = [...SUITE_NAMES.keys()]
    .filter((id) => (exchangeOf(id) === '') === isTls13)
    .sort((a, b) => Number(isChaCha(a)) - Number(isChaCha(b)) || b - a);

  const everyday = all.filter((id) =>
    ['', 'RSA', 'DHE_RSA', 'ECDHE_RSA', 'ECDHE_ECDSA'].includes(exchangeOf(id)),
  );
  return [everyday, all.filter((id) => !everyday.includes(id))].flatMap((ids) =>
    Array.from({ length: Math.ceil(ids.length / SUITES_PER_HELLO) }, (_, index) =>
      ids.slice(index * SUITES_PER_HELLO, (index + 1) * SUITES_PER_HELLO),
    ),
  );
}
