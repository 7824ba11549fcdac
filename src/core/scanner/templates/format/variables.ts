import { parse as parseDomain } from 'tldts';
import { destinationOf } from '../../../platform/net/host.js';
import { tryEvaluate } from '../language/evaluate.js';
import { helperNamed } from '../language/functions.js';
import type { Expression } from '../language/syntax.js';
import { BoundExceeded, type Lookup, type Value } from '../language/values.js';
import type { HttpBlock } from './http-block.js';

export const CALLBACK_VARIABLE = 'interactsh-url';

const RANDOM_LENGTH = 27;
const MAX_NESTING = 20;

export function isRandomVariable(name: string): boolean {
  return /^randstr(?:_|$)/i.test(name);
}

export function variablesOfName(name: string): Map<string, Value> {
  const { domain, domainWithoutSuffix, publicSuffix, subdomain } = parseDomain(name);
  const parts = { FQDN: name, RDN: domain, DN: domainWithoutSuffix, TLD: publicSuffix, SD: subdomain };
  return new Map(Object.entries(parts).map(([key, value]) => [key, value ?? name]));
}

export function variablesOfFolder(folder: URL): Map<string, Value> {
  const { scheme, host, port } = destinationOf(folder);
  const path = folder.pathname.replace(/\/$/, '');
  const BaseURL = folder.origin + path;
  const own = { BaseURL, Input: BaseURL, RootURL: folder.origin, Hostname: folder.host, Host: host };
  const rest = { Port: String(port), Scheme: scheme, Path: path, File: '', Query: '' };
  return new Map([...variablesOfName(host), ...Object.entries({ ...own, ...rest })]);
}

/** The variables of one run of a template: what it has extracted, what it defines, and the target's. */
export class Variables {
  private readonly values = new Map<string, Value | undefined>();
  private readonly underWay = new Set<string>();

  constructor(
    private readonly definitions: ReadonlyMap<string, Expression>,
    private readonly ofTarget: Lookup,
  ) {}

  /** A definition is worked out once, as soon as all that it needs is known. */
  readonly get: Lookup = (name) => {
    if (this.values.has(name)) return this.values.get(name);
    const value = isRandomVariable(name)
      ? helperNamed('rand_base')?.call([RANDOM_LENGTH])
      : this.defined(name);
    if (value !== undefined) this.values.set(name, value);
    return value ?? this.ofTarget(name);
  };

  set(name: string, value: Value | undefined): void {
    this.values.set(name, value);
  }

  private defined(name: string): Value | undefined {
    const definition = this.definitions.get(name);
    if (!definition || this.underWay.has(name)) return undefined;
    if (this.underWay.size >= MAX_NESTING) throw new BoundExceeded('its variables are nested too deeply');
    this.underWay.add(name);
    try {
      return tryEvaluate(definition, this.get);
    } finally {
      this.underWay.delete(name);
    }
  }
}

export function payloadCountOf({ payloads, attack }: HttpBlock): number {
  const lengths = payloads.map(([, values]) => values.length);
  if (lengths.length === 0) return 1;
  return attack === 'clusterbomb' ? lengths.reduce((a, b) => a * b) : Math.min(...lengths);
}

/** For each combination of a request's payloads, the variables with those on top. */
export function* withPayloads(block: HttpBlock, lookup: Lookup): Generator<Lookup> {
  for (let number = 0; number < payloadCountOf(block); number++) {
    let rest = number;
    const chosen = block.payloads.toReversed().map(([name, values]) => {
      const at = block.attack === 'clusterbomb' ? rest % values.length : number;
      rest = Math.floor(rest / values.length);
      return [name, values[at] as Expression] as const;
    });
    const payloads = new Map(chosen);
    const known = new Map<string, Value | undefined>();
    yield (name) => {
      const payload = payloads.get(name);
      if (!payload) return lookup(name);
      known.set(name, known.get(name) ?? tryEvaluate(payload, lookup, block['skip-variables-check']));
      return known.get(name);
    };
  }
}
