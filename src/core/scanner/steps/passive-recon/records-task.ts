import * as z from 'zod';
import { isPrivateName } from '../../../platform/external/private-names.js';
import { type DnsAnswer, isConclusive, type RecordType } from '../../../platform/net/dns-query/answer.js';
import { listSome } from '../../../shared/support/text.js';
import { listedRecords } from '../../dns/dns-evidence.js';
import { isName, rootAbove } from '../../dns/name.js';
import { NameSearch } from '../../dns/name-search.js';
import { domainsOf } from '../../engine/domains.js';
import type { CoverageNote, Task, Unit } from '../../engine/step.js';

const TYPES: readonly RecordType[] = ['A', 'AAAA', 'CNAME', 'MX', 'NS', 'SOA', 'TXT', 'CAA'];
const NAMING_TYPES: readonly RecordType[] = ['CNAME', 'MX', 'NS', 'SRV'];
const SERVICES = [
  '_autodiscover._tcp',
  '_submission._tcp',
  '_imaps._tcp',
  '_caldavs._tcp',
  '_sip._tls',
  '_sip._udp',
  '_sipfederationtls._tcp',
  '_xmpp-server._tcp',
  '_ldap._tcp',
  '_kerberos._tcp',
];

/** Lists a name's records. Only the resolver is asked. */
export const recordsTask: Task<{ name: string }> = {
  id: 'passive_recon.records',
  step: 'passive_recon',
  input: z.object({ name: z.string() }),
  checks: ['dns-records'],
  concurrency: { total: 8, perHost: 1 },
  describe: ({ name }) => ({ host: name, place: name }),

  async run({ name }, unit) {
    const { dns } = unit.gate;
    const services = domainsOf(unit.plan).roots.has(name) ? SERVICES : [];
    const answers = await Promise.all([
      ...TYPES.map((type) => dns.query(name, type)),
      ...services.map((service) => dns.query(`${service}.${name}`, 'SRV')),
    ]);
    // A CNAME leads to another owner's records. Only the addresses apply to this name too.
    const records = answers
      .filter(({ type, aliases }) => aliases.length === 0 || type === 'A' || type === 'AAAA')
      .flatMap(listedRecords);
    for (const data of records) unit.observe({ kind: 'dns_record', data });

    const named = records
      .filter(({ type }) => NAMING_TYPES.includes(type))
      .map(({ value }) => value.replace(/.* /, ''))
      .filter((host) => isName(host) && rootAbove(host, unit.plan) !== undefined);
    const gap = await new NameSearch([...new Set(named)], { source: 'DNS', isAttested: true }, unit).run();
    unit.cover(coverageOf(name, answers, unit) ?? { ...gap, status: gap ? 'partial' : 'completed' });
  },
};

function coverageOf(name: string, answers: readonly DnsAnswer[], { plan }: Unit): CoverageNote | undefined {
  const unsettled = answers.filter((answer) => !isConclusive(answer));
  if (unsettled.length > 0) {
    const asked = listSome([...new Set(unsettled.map(({ type }) => type))], TYPES.length);
    return {
      status: unsettled.length === answers.length ? 'failed' : 'partial',
      reason: `The resolver answered ${unsettled[0]?.rcode} for ${asked}`,
    };
  }
  if (answers.some(({ records }) => records.length > 0) || answers[0]?.rcode !== 'NXDOMAIN') return undefined;
  // A private name may be in a hosts file.
  const isExpected = !isPrivateName(name) && domainsOf(plan).hosts.includes(name);
  return { status: isExpected ? 'failed' : 'skipped', reason: 'DNS does not know this name' };
}
