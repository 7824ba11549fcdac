import { isAddress } from '../../../platform/net/address.js';
import { DEFAULT_PROJECT } from '../../../shared/catalogue/projects.js';
import type { Report } from '../../../shared/contracts/report.js';
import { Places } from '../places.js';

const WITHHELD = '[withheld]';
const WORD = /[\p{L}\p{N}_-]+/gu;
/** A URL, an address of any kind, a path, a value, or a name with a dot in it. */
const IDENTIFYING = /[@\\/=]|:.*:|[\p{L}\d]\.\p{L}|\d+\.\d+\.\d+\.\d|[\w+-]{32}/u;
const HARMLESS = /^\W?(?:\w+\.js|asp\.net|ssl\/tls)\W{0,2}$/i;

/** Removes from a tool's or target's text whatever could identify the system's owner. */
export function anonymiserOf(report: Report): (text: string) => string {
  const names = namesIn(report);
  const withoutNames = (token: string): string =>
    token.replace(WORD, (word) => (names.has(word.toLowerCase()) ? WITHHELD : word));
  return (text) =>
    text
      .split(/[\s\p{Cc}\p{Cf}]+/u)
      .map((token) => (IDENTIFYING.test(token) && !HARMLESS.test(token) ? WITHHELD : withoutNames(token)))
      .join(' ');
}

/** The bare words that name its hosts, project, client and people. */
function namesIn(report: Report): Set<string> {
  const { scan, scope, engagement, findings } = report;
  const places = new Places(report);
  const hosts = new Set([
    ...[...scan.targets, ...findings.map(({ location }) => location)].map(
      (location) => places.of(location).host,
    ),
    ...[...report.hosts, ...report.ports].map(({ host }) => host),
    ...report.subdomains.map(({ name }) => name),
  ]);
  const texts = [
    ...[...hosts].filter((host) => host !== undefined && !isAddress(host)),
    scan.project === DEFAULT_PROJECT ? null : scan.project,
    scan.asset,
    engagement.client,
    engagement.tester,
    ...scope.identities.flatMap((identity) => identity.match(/(?<=\buser |\bclient |CN=)\S+/g) ?? []),
  ];
  return new Set(texts.flatMap((text) => text?.toLowerCase().match(WORD) ?? []));
}
