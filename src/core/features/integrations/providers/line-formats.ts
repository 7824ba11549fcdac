import { isAddress } from '../../../platform/net/address.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import { truncate } from '../../../shared/support/text.js';
import { VERSION } from '../../../shared/support/version.js';
import type { OutgoingEvent } from '../../outbox/events.js';

const LEVELS: Record<Severity, number> = { critical: 10, high: 8, medium: 5, low: 3, info: 1 };
const MIN_VALUE_LENGTH = 64;

type Pair = [key: string, value: string | number | null | undefined];

/** ArcSight's Common Event Format. */
export function cefOf(event: OutgoingEvent, maxBytes: number): string {
  const { finding } = event;
  const header = (text: string): string => oneLine(text).replace(/[\\|]/g, '\\$&');
  const value = (text: string): string =>
    oneLine(text.replace(/[\\=]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r'));
  const custom = (index: number, label: string, text: Pair[1]): Pair[] =>
    text
      ? [
          [`cs${index}Label`, label],
          [`cs${index}`, text],
        ]
      : [];
  const pairs: Pair[] = [
    ['rt', Date.parse(event.at)],
    ['externalId', event.id],
    [finding?.host && isAddress(finding.host) ? 'dst' : 'dhost', finding?.host],
    ['dpt', finding?.port],
    ...custom(1, 'finding', finding?.id),
    ...custom(2, 'status', finding?.status),
    ...custom(3, 'project', event.project),
    ...custom(4, 'check', finding?.check),
    ...custom(5, 'cve', finding?.cve.join(',')),
    ['request', finding?.location],
    ['msg', finding?.description ?? event.text],
  ];
  return fitted(maxBytes, (maxLength) => {
    const name = header(truncate(event.title, Math.min(maxLength, 512)));
    return `CEF:0|Parapet|Parapet|${VERSION}|${event.type}|${name}|${LEVELS[event.severity]}|${joined(pairs, maxLength, value, ' ')}`;
  });
}

/** QRadar's Log Event Extended Format. It has no escapes, so the delimiter becomes a space. */
export function leefOf(event: OutgoingEvent, maxBytes: number): string {
  const { finding } = event;
  const pairs: Pair[] = [
    ['cat', 'vulnerability'],
    ['sev', LEVELS[event.severity]],
    ['devTime', Date.parse(event.at)],
    ['eventId', event.id],
    [finding?.host && isAddress(finding.host) ? 'dst' : 'dstHost', finding?.host],
    ['dstPort', finding?.port],
    ['findingId', finding?.id],
    ['status', finding?.status],
    ['project', event.project],
    ['check', finding?.check],
    ['cve', finding?.cve.join(',')],
    ['title', event.title],
    ['url', finding?.location],
    ['msg', finding?.description ?? event.text],
  ];
  const value = (text: string): string => oneLine(text).replaceAll('^', ' ');
  // A tab as delimiter would be escaped by a relay on the way.
  return fitted(
    maxBytes,
    (maxLength) =>
      `LEEF:2.0|Parapet|Parapet|${VERSION}|${event.type}|^|${joined(pairs, maxLength, value, '^')}`,
  );
}

function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ');
}

/** Values are cut before they are escaped, so that no escape is cut in two. */
function joined(
  pairs: readonly Pair[],
  maxLength: number,
  escaped: (text: string) => string,
  delimiter: string,
): string {
  return pairs
    .filter(([, value]) => value !== undefined && value !== null && value !== '')
    .map(([key, value]) => `${key}=${escaped(truncate(String(value), maxLength))}`)
    .join(delimiter);
}

function fitted(maxBytes: number, write: (maxValueLength: number) => string): string {
  for (let maxLength = 1023; ; maxLength = Math.floor(maxLength * 0.7)) {
    const line = write(Math.max(maxLength, MIN_VALUE_LENGTH));
    if (Buffer.byteLength(line) <= maxBytes || maxLength <= MIN_VALUE_LENGTH) return line;
  }
}
