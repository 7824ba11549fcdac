import { isPrivateName } from '../../../platform/external/private-names.js';
import type { DnsAnswer, RecordType } from '../../../platform/net/dns-query/answer.js';
import { isQueryable } from '../../../platform/net/dns-query/message.js';
import { dnsEvidence } from '../../dns/dns-evidence.js';
import { domainOf } from '../../dns/look-up.js';
import type { Plan } from '../../engine/plan.js';
import type { Unit } from '../../engine/step.js';
import type { DnsBlock } from '../format/template.js';
import { isRemark, type Signature } from '../signature.js';
import { fieldsOfAnswer } from './dns-fields.js';
import type { Reply } from './execution.js';
import { reportMatch } from './report.js';

/** An address has no records, and a private name has none at the system's resolver. */
export function hasRecords(host: string, { resolver }: Plan): boolean {
  return domainOf(host) !== undefined && (resolver !== null || !isPrivateName(host));
}

/** Asks each question of a host's templates once. */
export class DnsRun {
  private readonly answers = new Map<string, Promise<DnsAnswer>>();

  constructor(
    private readonly host: string,
    private readonly unit: Unit,
  ) {}

  query(name: string, type: RecordType, wantsRecursion = true): Promise<DnsAnswer> {
    const key = `${name} ${type} ${wantsRecursion}`;
    const answer = this.answers.get(key) ?? this.unit.gate.dns.query(name, type, { wantsRecursion });
    this.answers.set(key, answer);
    return answer;
  }

  /** Only the host's own domain is asked about, whatever a response has put into the name. */
  async send(signature: Signature, name: string, block: DnsBlock): Promise<Reply | undefined> {
    const { host, unit } = this;
    const isOwn = hasRecords(host, unit.plan) && `.${name.toLowerCase()}`.endsWith(`.${domainOf(host)}`);
    if (!isOwn || !isQueryable(name)) return undefined;
    const answer = await this.query(name, block.type, block.recursion);
    return {
      views: [fieldsOfAnswer(answer)],
      async prove({ lines, holdsFor }) {
        const empty = fieldsOfAnswer({ ...answer, rcode: 'NOERROR', aliases: [], records: [] });
        if (isRemark(signature) && (await holdsFor([empty]))) return false;
        const summary = [`The answer for ${name} ${block.type} matched.`, ...lines].join('\n');
        const evidence = dnsEvidence(summary, [answer], unit.plan.resolver);
        reportMatch(signature, { location: host, confidence: 'likely', evidence }, host, unit);
        return true;
      },
    };
  }
}
