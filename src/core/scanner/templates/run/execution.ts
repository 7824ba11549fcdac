import type { HttpRequest } from '../../../platform/net/http-message.js';
import { ownTurn } from '../../../shared/support/abort.js';
import type { HttpBlock, RequestPattern } from '../format/http-block.js';
import { MAX_REQUESTS } from '../format/rehearse.js';
import { spellRequest } from '../format/spell-request.js';
import { type Block, blocksNamed, type DnsBlock, type SslBlock } from '../format/template.js';
import { Variables, withPayloads } from '../format/variables.js';
import { tryEvaluate } from '../language/evaluate.js';
import { BoundExceeded, EvaluationError, type Lookup, textOf } from '../language/values.js';
import type { Signature } from '../signature.js';
import { type Outcome, operate } from './operate.js';

const SLICE_MS = 25;
const MAX_SLICES = 1200;

export interface Match extends Pick<Outcome, 'lines' | 'names'> {
  /** What earlier responses gave to later requests. */
  learned: ReadonlySet<string>;
  /** Whether another reply would have matched in this one's place. */
  holdsFor(views: readonly Lookup[]): Promise<boolean>;
}

/** What came of one request. */
export interface Reply {
  /** The fields of its response. After redirects, those of each response, the last first. */
  views: readonly Lookup[];
  /** Tests a match and records it. Says whether it stands. */
  prove(match: Match): Promise<boolean>;
}

/** How a template reaches its target. A request that is not sent, or not answered, gives no reply. */
export interface Protocols {
  variables: Lookup;
  http?: { folder: URL; send(request: HttpRequest, block: HttpBlock): Promise<Reply | undefined> };
  dns?(name: string, block: DnsBlock): Promise<Reply | undefined>;
  ssl?(block: SslBlock): Reply | undefined;
}

/** One run of one template. Throws `BoundExceeded`, and `Unsupported` for a request that may not be sent. */
export class Execution {
  /** Some matcher held, if only an internal one. */
  hasMatched = false;
  private readonly variables: Variables;
  /** Earlier responses, by the prefix under which later requests read their fields. */
  private readonly earlier = new Map<string, Lookup>();
  private readonly learned = new Map<string, string[]>();
  private readonly everLearned = new Set<string>();
  private isOver = false;
  private requests = 0;
  private slices = 0;
  private sliceStart = 0;

  constructor(
    private readonly signature: Signature,
    private readonly protocols: Protocols,
    private readonly signal: AbortSignal,
  ) {
    const ofTarget: Lookup = (name) => protocols.variables(name) ?? this.fieldOfEarlier(name);
    this.variables = new Variables(signature.template.variables, ofTarget);
  }

  async run(): Promise<void> {
    const { flow, blocks } = this.signature.template;
    if (!flow) return void (await this.runBlocks(blocks, false));
    await flow.run({
      get: (name) => this.variables.get(name),
      set: (name, value) => {
        this.learned.delete(name);
        this.variables.set(name, value);
      },
      request: (protocol, ids, isCondition) =>
        this.runBlocks(
          (ids.length > 0 ? ids : [undefined]).flatMap((id) => blocksNamed(blocks, protocol, id)),
          isCondition,
        ),
    });
  }

  private async runBlocks(blocks: readonly Block[], isCondition: boolean): Promise<boolean> {
    let isMet = false;
    for (const block of blocks) if (!this.isOver && (await this.runBlock(block, isCondition))) isMet = true;
    return isMet;
  }

  private async runBlock(block: Block, isCondition: boolean): Promise<boolean> {
    if (block.protocol === 'http') return this.runHttp(block, isCondition);
    this.count();
    const name = block.protocol === 'dns' ? tryEvaluate(block.name, this.variables.get) : undefined;
    const reply =
      block.protocol === 'ssl'
        ? this.protocols.ssl?.(block)
        : name !== undefined && (await this.protocols.dns?.(textOf(name), block));
    return reply ? this.judge(block, reply, this.variables.get, isCondition) : false;
  }

  private async runHttp(block: HttpBlock, isCondition: boolean): Promise<boolean> {
    const { http } = this.protocols;
    if (!http) return false;
    /** `body_2` is the body of this block's second response. */
    const numbered = new Map<number, Lookup>();
    const sentOnce = new Set<RequestPattern>();
    let isMet = false;
    for (const payloads of withPayloads(block, this.variables.get)) {
      for (const [at, pattern] of block.requests.entries()) {
        if (sentOnce.has(pattern)) continue;
        if (pattern.isOnce) sentOnce.add(pattern);
        for (const lookup of this.withLearned(block, payloads)) {
          const request = spelled(() => spellRequest(pattern, block, http.folder, lookup));
          if (!request) return isMet;
          this.count();
          const reply = await http.send(request, block);
          // What follows a step that was not taken would mean something else.
          this.isOver ||= !reply && (block.isRaw || request.method !== 'GET');
          if (reply) {
            const hasMatched = await this.judge(block, reply, lookup, isCondition, { numbered, own: at + 1 });
            isMet ||= hasMatched;
            if (hasMatched && block['stop-at-first-match'] && block.matchers.length > 0) return true;
          }
          if (this.isOver) return isMet;
        }
      }
    }
    return isMet;
  }

  /** Of several extracted values a request takes the first, or with `iterate-all` each in turn. */
  private *withLearned(block: HttpBlock, lookup: Lookup): Generator<Lookup> {
    const lists = new Map(this.learned);
    const rounds = block['iterate-all'] ? Math.max(1, ...[...lists.values()].map(({ length }) => length)) : 1;
    for (let round = 0; round < rounds; round++)
      yield (name) => {
        const values = lists.get(name);
        return values ? values[Math.min(round, values.length - 1)] : lookup(name);
      };
  }

  /** Whether the request counts as met, for a flow. */
  private async judge(
    block: Block,
    reply: Reply,
    variables: Lookup,
    isCondition: boolean,
    sequence?: { numbered: Map<number, Lookup>; own: number },
  ): Promise<boolean> {
    const outcomeOf = async (views: readonly Lookup[]): Promise<Outcome | undefined> => {
      let first: Outcome | undefined;
      for (const view of views) {
        const lookup: Lookup = (name) => {
          const [, field = '', number] = (sequence && /^(.+)_(\d+)$/.exec(name)) || [];
          const other = Number(number) === sequence?.own ? view : sequence?.numbered.get(Number(number));
          const own = prefixesOf(block, this.signature).find((prefix) => name.startsWith(prefix));
          return view(name) ?? other?.(field) ?? (own && view(name.slice(own.length))) ?? variables(name);
        };
        this.sliceStart = performance.now();
        const outcome = await operate(block, lookup, {
          mayQuote: this.signature.source === 'built-in',
          pause: this.pause,
        });
        if (outcome.isMatch) return outcome;
        first ??= outcome;
      }
      return first;
    };

    const outcome = await outcomeOf(reply.views);
    const { matchers, extractors } = block;
    const isInternal = matchers.length > 0 && matchers.every(({ internal }) => internal);
    let stands = outcome?.isMatch ?? false;
    this.hasMatched ||= stands;
    if (outcome && stands && !isInternal && !isCondition) {
      const holdsFor: Match['holdsFor'] = async (views) => (await outcomeOf(views))?.isMatch ?? false;
      stands = await reply.prove({
        lines: outcome.lines,
        names: outcome.names,
        learned: this.everLearned,
        holdsFor,
      });
      this.isOver ||= stands && this.signature.template['stop-at-first-match'];
    }

    const [view] = reply.views;
    if (view) sequence?.numbered.set(sequence.own, view);
    for (const prefix of view ? prefixesOf(block, this.signature) : [])
      this.earlier.set(prefix, view as Lookup);
    for (const [name, values] of outcome?.learned ?? []) this.learn(name, values);
    return stands || (matchers.length === 0 && (extractors.length === 0 || Boolean(outcome?.learned.size)));
  }

  private learn(name: string, values: string[]): void {
    this.learned.set(name, values);
    for (const value of values) this.everLearned.add(value);
    this.variables.set(name, values.length === 1 ? values[0] : values);
    if (values.length > 1) for (const [at, value] of values.entries()) this.variables.set(name + at, value);
  }

  private fieldOfEarlier(name: string): ReturnType<Lookup> {
    for (const [prefix, view] of this.earlier) {
      const value = name.startsWith(prefix) ? view(name.slice(prefix.length)) : undefined;
      if (value !== undefined) return value;
    }
    return undefined;
  }

  private count(): void {
    if (++this.requests > MAX_REQUESTS)
      throw new BoundExceeded(`it sends more than ${MAX_REQUESTS} requests`);
  }

  private readonly pause = (): Promise<void> | undefined => {
    const slices = Math.floor((performance.now() - this.sliceStart) / SLICE_MS);
    if (slices === 0) return undefined;
    this.slices += slices;
    if (this.slices > MAX_SLICES) throw new BoundExceeded('its matchers take too long');
    return ownTurn(this.signal).then(() => {
      this.sliceStart = performance.now();
    });
  };
}

/** Undefined if a value is missing, which is how a template ends when a response lacks what it needs. */
function spelled(spell: () => HttpRequest): HttpRequest | undefined {
  try {
    return spell();
  } catch (error) {
    if (error instanceof EvaluationError) return undefined;
    throw error;
  }
}

/** As in `login_body`, `http_2_body` and `dns_cname`. */
function prefixesOf(block: Block, { template }: Signature): string[] {
  const number = (template[block.protocol] as Block[]).indexOf(block) + 1;
  return [...(block.id ? [`${block.id}_`] : []), `${block.protocol}_${number}_`, `${block.protocol}_`];
}
