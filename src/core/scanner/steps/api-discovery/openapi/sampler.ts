import { isRecord } from '../../../../shared/support/objects.js';
import { type Entries, type Json, listOf, recordOf, textOf } from '../../../web/api/json.js';
import type { ApiParameter } from '../../../web/api/operation.js';
import { isDangerousWord } from '../action-signs.js';
import { BOUNDS } from '../bounds.js';
import { PASSWORD_FIELD } from '../credentials.js';
import { SAMPLE_PASSWORD, sampleText } from '../sample-text.js';
import type { References } from './references.js';

const MAX_ITEMS = 5;
const MAX_PARTS = 50;
const MAX_NAME_LENGTH = 200;
const CHARACTERS_PER_VISIT = 4;

/**
 * Makes small values that a schema is likely to accept. The same schema always gives the same value.
 *
 * openapi-sampler bounds only depth: `minLength: 1e8` gives 100 MB. Its values are not safe to send either: it turns
 * flags on, takes `delete` from an enum, and passes on example passwords.
 */
export class Sampler {
  private visitsLeft: number = BOUNDS.schemaVisits;
  private valuesLeft = 0;
  /** The schemas on the way to the value being made. Meeting one again is a cycle. */
  private readonly open = new Set<Entries>();

  constructor(private readonly references: References) {}

  get isExhausted(): boolean {
    return this.visitsLeft <= 0;
  }

  /** For a parameter or a media type, whose own example comes before its schema. */
  sampleOf(holder: Entries, name: string): Json {
    if (this.isExhausted) return sampleText(name);
    this.valuesLeft = BOUNDS.sampleValues;
    // In Swagger 2 a parameter is its own schema.
    const made = this.make(holder.schema ?? holder, name, 0);
    const [named] = this.entriesOf(holder.examples);
    const example = holder.example ?? holder['x-example'] ?? this.references.resolve(named?.[1]).value;
    this.valuesLeft = BOUNDS.sampleValues;
    const sample = overlay(made, this.copy(example, name, 0)) ?? sampleText(name);
    // One large schema that every operation shares would otherwise fill the memory.
    this.visitsLeft -= JSON.stringify(sample).length / CHARACTERS_PER_VISIT;
    return sample;
  }

  /** The names of the properties that are uploaded files. */
  filesIn(schema: unknown): string[] {
    const isFile = (node: unknown): boolean => {
      const { format, contentMediaType, items } = this.references.resolve(node);
      return [format, recordOf(items).format].includes('binary') || contentMediaType !== undefined;
    };
    return [...this.propertiesOf(this.partsOf(schema))]
      .filter(([, node]) => isFile(node))
      .map(([name]) => name);
  }

  /** What XML needs to know of a schema. */
  layoutOf(schema: unknown): { xml: Entries; properties: Map<string, unknown>; items: unknown } {
    const parts = this.partsOf(schema);
    const { xml, items } = keywordsOf(parts);
    return { xml: recordOf(xml), properties: this.propertiesOf(parts), items };
  }

  /** What kind of value a parameter takes, and where its sample comes from. */
  natureOf(parameter: Entries): Pick<ApiParameter, 'source' | 'type'> {
    const schema = keywordsOf(this.partsOf(parameter.schema ?? parameter));
    const type = typeOf(schema);
    const isStated = parameter.example ?? parameter.examples ?? parameter['x-example'] ?? statedValue(schema);
    const isText = type === 'string' && !/date|time/.test(textOf(schema.format) ?? '');
    return {
      source: (schema.enum ?? schema.const) ? 'choice' : isStated === undefined ? 'made-up' : 'example',
      type: ['integer', 'number'].includes(type) ? 'number' : isText ? 'text' : 'other',
    };
  }

  private make(node: unknown, name: string, depth: number): Json | undefined {
    const schema = this.references.resolve(node);
    if (this.open.has(schema) || depth > BOUNDS.sampleDepth || this.valuesLeft-- <= 0) return undefined;
    const parts = this.partsOf(node);
    const merged = keywordsOf(parts);
    const stated = this.copy(statedValue(merged), name, depth);
    const type = typeOf(merged);
    if (type !== 'object' && type !== 'array') return stated ?? scalarOf(type, merged, name);

    // A shared base of `allOf` is no cycle, but the lone part of a wrapper is.
    const own = parts.filter((part) => part.properties ?? part.items);
    if (own.length > 0 && own.every((part) => this.open.has(part))) return undefined;
    const opened = [schema, ...own].filter((part) => !this.open.has(part));
    for (const part of opened) this.open.add(part);
    const made = type === 'array' ? this.makeList(merged, name, depth) : this.makeObject(parts, depth);
    for (const part of opened) this.open.delete(part);
    return overlay(made, stated);
  }

  private makeList(schema: Entries, name: string, depth: number): Json[] {
    const length = Math.min(Math.max(numberOf(schema.minItems) ?? 1, 1), MAX_ITEMS);
    const schemas = schema.prefixItems
      ? listOf(schema.prefixItems)
      : Array.from({ length }, () => schema.items);
    return schemas
      .slice(0, MAX_ITEMS)
      .map((item) => this.make(item, name, depth + 1))
      .filter((item) => item !== undefined);
  }

  private makeObject(parts: readonly Entries[], depth: number): Json {
    const required = new Set(parts.flatMap((part) => listOf(part.required).slice(0, BOUNDS.sampleValues)));
    const rank = ([name, node]: [string, unknown]): number => {
      if (required.has(name)) return 0;
      const { properties, items, allOf } = this.references.resolve(node);
      return (properties ?? items ?? allOf) ? 2 : 1;
    };
    // What is required, and then what is flat, is made first, in case the budget ends.
    const properties = [...this.propertiesOf(parts)]
      .filter(([, node]) => !recordOf(node).readOnly && !this.references.resolve(node).readOnly)
      .sort((a, b) => rank(a) - rank(b));
    return definedOnly(properties.map(([name, node]) => [name, this.make(node, name, depth + 1)]));
  }

  private propertiesOf(parts: readonly Entries[]): Map<string, unknown> {
    return new Map(parts.toReversed().flatMap((part) => this.entriesOf(part.properties)));
  }

  /** A schema with all that it is composed of: every part of `allOf`, and one choice of `oneOf` or `anyOf`. */
  private partsOf(node: unknown): Entries[] {
    const parts = new Set([recordOf(node)]);
    for (const part of parts) {
      if (parts.size > MAX_PARTS || this.isExhausted) break;
      const choices = listOf(part.oneOf ?? part.anyOf).slice(0, MAX_PARTS);
      const choice = choices.find((each) => {
        const resolved = this.references.resolve(each);
        return resolved.type !== 'null' && !this.open.has(resolved);
      });
      const further = [...listOf(part.allOf).slice(0, MAX_PARTS), choice ?? choices[0]];
      this.visitsLeft -= further.length + choices.length;
      parts.add(this.references.resolve(part));
      for (const each of further.filter(isRecord)) parts.add(each);
    }
    return [...parts];
  }

  /** An example, cut to size. A password is never passed on: it may be somebody's real one. */
  private copy(value: unknown, name: string, depth: number): Json | undefined {
    if (value === undefined || depth > BOUNDS.sampleDepth || this.valuesLeft-- <= 0) return undefined;
    if (typeof value === 'string') {
      const isDocument = name === 'query' || (name === '' && depth === 0);
      return PASSWORD_FIELD.test(name)
        ? SAMPLE_PASSWORD
        : value.slice(0, isDocument ? BOUNDS.documentLength : BOUNDS.textLength);
    }
    if (typeof value === 'boolean') return value;
    if (Array.isArray(value)) {
      const items = value.slice(0, MAX_ITEMS).map((item) => this.copy(item, name, depth + 1));
      return items.filter((item) => item !== undefined);
    }
    if (!isRecord(value)) return numberOf(value);
    return definedOnly(this.entriesOf(value).map(([key, item]) => [key, this.copy(item, key, depth + 1)]));
  }

  private entriesOf(value: unknown): [string, unknown][] {
    const entries = this.isExhausted ? [] : Object.entries(recordOf(value));
    this.visitsLeft -= entries.length;
    return entries.slice(0, BOUNDS.sampleValues).filter(([name]) => name.length <= MAX_NAME_LENGTH);
  }
}

const KEYWORDS =
  `type format properties items prefixItems minItems const example examples default enum minimum
  maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength xml`.split(/\s+/);

/** Each keyword from the first part that has it. */
function keywordsOf(parts: readonly Entries[]): Entries {
  return Object.fromEntries(KEYWORDS.map((key) => [key, parts.find((part) => key in part)?.[key]]));
}

function statedValue(schema: Entries): unknown {
  const choices = listOf(schema.enum)
    .slice(0, MAX_PARTS)
    .filter((choice) => choice !== null);
  const harmless = choices.find((choice) => typeof choice !== 'string' || !isDangerousWord(choice));
  const usual = schema.default === '' ? undefined : schema.default;
  return schema.const ?? schema.example ?? listOf(schema.examples)[0] ?? usual ?? harmless ?? choices[0];
}

function typeOf({ type, properties, items }: Entries): string {
  const declared = textOf(type) ?? textOf(listOf(type).find((each) => each !== 'null'));
  if (declared) return declared;
  if (properties) return 'object';
  return items ? 'array' : 'string';
}

function scalarOf(type: string, schema: Entries, name: string): Json {
  // A flag such as `force` or `overwrite` is safer off.
  if (type === 'boolean') return false;
  if (type === 'integer' || type === 'number') return numberWithin(schema, type === 'integer');
  const text = PASSWORD_FIELD.test(name) ? SAMPLE_PASSWORD : sampleText(name, textOf(schema.format));
  const minLength = Math.min(numberOf(schema.minLength) ?? 0, BOUNDS.textLength);
  return text.padEnd(minLength, text.at(-1)).slice(0, numberOf(schema.maxLength));
}

/** The allowed number nearest to 1. */
function numberWithin(schema: Entries, isWhole: boolean): number {
  // OpenAPI 3.0 marks a bound as exclusive; 3.1 gives the exclusive bound itself.
  const above = numberOf(schema.exclusiveMinimum === true ? schema.minimum : schema.exclusiveMinimum);
  const below = numberOf(schema.exclusiveMaximum === true ? schema.maximum : schema.exclusiveMaximum);
  const floor = above ?? numberOf(schema.minimum) ?? -Infinity;
  const ceiling = below ?? numberOf(schema.maximum) ?? Infinity;
  const margin = isWhole ? 1 : Math.min(1, (ceiling - floor) / 2);
  const lowest = above === undefined ? floor : floor + margin;
  const highest = below === undefined ? ceiling : ceiling - margin;
  const nearest = Math.min(Math.max(1, lowest), highest);
  const step = numberOf(schema.multipleOf) || (isWhole ? 1 : 0);
  return step ? Math.ceil(nearest / step) * step : nearest;
}

function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

function definedOnly(entries: readonly [string, Json | undefined][]): Json {
  return Object.fromEntries(entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}

/** An example wins, but the properties that it leaves out are insertion points too. */
function overlay(made: Json | undefined, example: Json | undefined): Json | undefined {
  if (Array.isArray(example)) return example.length > 0 ? example : (made ?? example);
  if (!isRecord(made) || (typeof example === 'string' && /^\s*</.test(example))) return example ?? made;
  return isRecord(example) ? ({ ...made, ...example } as Json) : made;
}
