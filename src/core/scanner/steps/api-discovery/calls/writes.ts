import { NetError } from '../../../../platform/net/errors.js';
import { isRecord } from '../../../../shared/support/objects.js';
import type { Unit } from '../../../engine/step.js';
import { SCORES } from '../../../web/api/candidates.js';
import type { Json } from '../../../web/api/json.js';
import { type ApiOperation, keyOfRoute } from '../../../web/api/operation.js';
import type { ApiWalk, Call, Proposal } from '../../../web/api/walk.js';
import { requestOf } from '../../../web/requests/request-of.js';
import { fieldsOf, type RequestTemplate, withFields } from '../../../web/requests/request-template.js';
import { publish } from '../publish.js';

/** Gives the writes of an API their values. A record that was there before is never deleted, nor given samples. */
export class Writes {
  /**
   * @param found Knows the records that the API has shown.
   * @param made Knows only those that the scan has created.
   */
  constructor(
    private readonly operations: readonly ApiOperation[],
    private readonly found: ApiWalk,
    private readonly made: ApiWalk,
    private readonly unit: Unit,
  ) {}

  /** Sends each allowed POST whose result other operations take. Says whether any was accepted. */
  async createRecords(): Promise<boolean> {
    let hasCreated = false;
    const producers = this.operations
      .filter(
        (one) => one.operation.method === 'POST' && (one.links.length > 0 || this.found.isProducer(one)),
      )
      .sort((a, b) => a.path.length - b.path.length);
    for (const described of producers) {
      const proposal = this.ofPost(described);
      if (!proposal || !this.isAllowed(proposal.template)) continue;
      try {
        const call = { ...proposal, ...(await this.made.send(proposal.template)) };
        this.made.learn(described, call);
        hasCreated ||= call.isAccepted;
      } catch (error) {
        // Its probes will meet the same failure, and report it.
        if (!(error instanceof NetError)) throw error;
      }
    }
    return hasCreated;
  }

  /** @param records By route: the read that showed a record there. */
  publish(writes: readonly ApiOperation[], records: ReadonlyMap<string, Call>): void {
    const endpoints = writes.flatMap((described) => {
      const template = this.templateOf(described, records.get(keyOfRoute(described.route)));
      const { 'content-type': _, ...headers } = template.headers;
      // An XML parser is other code than the JSON one.
      const hasTwin = described.xmlBody !== null && !template.edits && this.isAllowed(template);
      const twins = hasTwin ? [{ ...template, headers, body: described.xmlBody }] : [];
      return [template, ...twins].map((operation) => ({ ...described, operation }));
    });
    publish(endpoints, this.unit);
  }

  private templateOf(described: ApiOperation, read: Call | undefined): RequestTemplate {
    const sample = described.operation;
    if (sample.method === 'DELETE') return sample;
    if (!['PUT', 'PATCH'].includes(sample.method)) return this.ofPost(described)?.template ?? sample;
    const own = this.onOwnRecord(described);
    if (own) return this.withKnownFields(own.template, described);
    const body = read && bodyOfRecord(sample, read.answer.json);
    if (!body) return sample;
    return {
      ...sample,
      url: read.template.url.replace(/\?.*/s, '') + new URL(sample.url).search,
      body,
      edits: true,
    };
  }

  private ofPost(described: ApiOperation): Proposal | undefined {
    const proposal = this.onOwnRecord(described) ?? this.found.propose(described)[0];
    return proposal && { ...proposal, template: this.withKnownFields(proposal.template, described) };
  }

  private onOwnRecord(described: ApiOperation): Proposal | undefined {
    if (described.path.length === 0) return undefined;
    const isMade = ({ candidate: { score, via } }: Proposal): boolean =>
      score > SCORES.namesake && !['example', 'given'].includes(via);
    const proposal = this.made.propose(described).find(isMade);
    return proposal && this.isAllowed(proposal.template) ? proposal : undefined;
  }

  /** A field such as `customer_id` must name a record that exists. */
  private withKnownFields(template: RequestTemplate, described: ApiOperation): RequestTemplate {
    const known = (name: string, sample: Json): string | undefined => {
      const type = typeof sample === 'number' ? 'number' : 'text';
      return this.found.valueFor(
        { name, sample: '', source: 'made-up', type, isRequired: false, keys: [] },
        described,
      );
    };
    const { body } = template;
    if (body?.type !== 'json' || !isRecord(body.value)) {
      const fields = fieldsOf(template).map((field) => ({
        ...field,
        value: known(field.name, field.value) ?? field.value,
      }));
      return withFields(template, fields);
    }
    const entries = Object.entries(body.value).map(([name, sample]): [string, Json] => {
      const value = typeof sample === 'object' ? undefined : known(name, sample);
      if (value === undefined) return [name, sample];
      if (typeof sample === 'boolean') return [name, value === 'true'];
      return [
        name,
        typeof sample === 'number' && Number.isSafeInteger(Number(value)) ? Number(value) : value,
      ];
    });
    return { ...template, body: { type: 'json', value: Object.fromEntries(entries) } };
  }

  private isAllowed(template: RequestTemplate): boolean {
    return this.unit.http.classify(requestOf(template)).withheld === undefined;
  }
}

/** The record's own values. PUT replaces a record, so it takes them all. */
function bodyOfRecord({ method, body }: RequestTemplate, record: Json | undefined): RequestTemplate['body'] {
  if (body?.type !== 'json' || !isRecord(body.value) || !isRecord(record)) return null;
  const fields = Object.keys(body.value).filter((name) => Object.hasOwn(record, name));
  if (fields.length === 0) return null;
  const changed = Object.fromEntries(fields.map((name) => [name, record[name] ?? null]));
  return { type: 'json', value: method === 'PUT' ? { ...changed, ...record } : changed };
}
