import { LIMITS } from '../../shared/catalogue/limits.js';
import type { Observation } from '../../shared/contracts/observations.js';
import type { Redactor } from '../../shared/redaction/redact.js';

/** Fields that are not redacted: no target can write to them, and a short secret could corrupt them. */
const OWN_FIELDS = new Set([
  'kind',
  'host',
  'address',
  'service',
  'method',
  'in',
  'reason',
  'category',
  'access',
  'outcome',
  'identity',
  'id',
  'code',
  'at',
]);

export interface BoundedList {
  name: string;
  limit: number;
}

/** Observations that one response can yield in any number have their own limits. */
export function boundedListOf({ kind, data }: Observation): BoundedList | undefined {
  if (kind === 'refusal') return { name: 'places that were left alone', limit: LIMITS.refusalsListed };
  if (kind === 'technology')
    return { name: `technologies at ${data.place}`, limit: LIMITS.technologiesPerPlace };
  if (kind === 'archived_url') return { name: 'archived URLs', limit: LIMITS.archivedUrlsListed };
  if (kind === 'withheld') return { name: 'withheld requests', limit: LIMITS.withheldListed };
  if (kind === 'form') return { name: 'forms', limit: LIMITS.formsListed };
  const isUnsent = kind === 'url' && data.status === null;
  return isUnsent ? { name: 'URLs of unsent forms', limit: LIMITS.formsListed } : undefined;
}

/** Two observations of a kind with the same identity are one. */
export function keyPartsOf(observation: Observation): (string | number)[] {
  switch (observation.kind) {
    case 'subdomain':
    case 'advisories':
      return [observation.data.name];
    case 'dns_record':
      return [observation.data.name, observation.data.type, observation.data.value];
    case 'archived_url':
    case 'security_contact':
      return [observation.data.url];
    case 'mail_policy':
      return [observation.data.domain];
    case 'registration':
      return [observation.data.subject];
    case 'host':
      return [observation.data.host];
    case 'port':
    case 'tls':
      return [observation.data.host, observation.data.port];
    case 'technology':
      return [observation.data.place, observation.data.name.toLowerCase(), observation.data.version ?? ''];
    case 'access':
    case 'withheld':
    case 'leftover':
      return [observation.data.id];
    case 'url':
      return [observation.data.method, observation.data.url];
    case 'form':
      return [
        observation.data.method,
        observation.data.action,
        ...observation.data.parameters.map(({ name }) => name),
      ];
    case 'bucket':
      return [observation.data.url];
    case 'refusal':
      return [observation.data.place];
    case 'origin':
      return [observation.data.origin];
    case 'analysis':
      return [];
  }
}

export function redactObservation(observation: Observation, redactor: Redactor): Observation {
  const redact = (key: string, value: unknown): unknown =>
    typeof value === 'string' && !OWN_FIELDS.has(key) ? redactor.text(value) : value;
  // An analysis is made from what is stored, and its step redacts the rest.
  if (observation.kind === 'analysis' || observation.kind === 'advisories') return observation;
  // A handshake comes before any credential is sent.
  return observation.kind === 'tls' ? observation : JSON.parse(JSON.stringify(observation, redact));
}
