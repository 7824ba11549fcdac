import * as z from 'zod';
import { isToken } from '../../../platform/net/writes/parameters.js';
import type { Json } from '../../../shared/readers/parse-json.js';
import { markerFor } from '../pages/marker.js';
import { CARRIERS, type CarrierName } from './insertion/carriers.js';
import { ENCODINGS, type EncodingName } from './insertion/encodings.js';
import type { Slot } from './insertion/slot.js';
import { formShapeOf, type RequestTemplate, requestTemplateSchema } from './request-template.js';

const MAX_INSERTION_POINTS = 60;
const MAX_LAYERS = 3;
const MAX_DECODED_LENGTH = 65_536;

const CARRIER_NAMES = Object.keys(CARRIERS) as CarrierName[];
const ENCODING_NAMES = Object.keys(ENCODINGS) as EncodingName[];
const positionSchema = z.array(z.union([z.string(), z.int()]));

/** One value of a request template that the client chooses. The key `operation` is stored with units and findings. */
export const insertionPointSchema = z.object({
  operation: requestTemplateSchema,
  in: z.enum(CARRIER_NAMES),
  name: z.string(),
  /** The segment, the field's index, the cookie's or header's name, or the keys that lead to it. For a query, nothing. */
  at: positionSchema,
  value: z.string(),
  /** For a value within another: that one's name, and the encodings between them, from the outside in. */
  within: z
    .object({
      name: z.string(),
      layers: z.array(z.object({ as: z.enum(ENCODING_NAMES), at: positionSchema })),
    })
    .optional(),
  /** For a cookie or a header: a page on which it is tested too, and whose flaw stands for the same one here. */
  alsoOn: z.string().optional(),
  /** No page sends it by this method. */
  isInOtherMethod: z.boolean().optional(),
  /** Equal for the requests of which one is tested for all, as the site map had it when this one was found. */
  group: z
    .object({
      route: z.string(),
      variant: z.string(),
      isRich: z.boolean(),
      isOfLargeSite: z.boolean().optional(),
    })
    .optional(),
  /** The names of those that are tested on this request, its own included. */
  peers: z.array(z.string()).optional(),
});
export type InsertionPoint = z.infer<typeof insertionPointSchema>;
type Layers = NonNullable<InsertionPoint['within']>['layers'];

/** The values of each carrier, and then the values within those. */
export function insertionPointsOf(template: RequestTemplate): InsertionPoint[] {
  const [outer, inner] = [[], []] as [InsertionPoint[], InsertionPoint[]];
  for (const where of CARRIER_NAMES) {
    for (const slot of CARRIERS[where].slotsOf(template)) {
      const { name, at, value } = slot;
      const point = { operation: template, in: where, name, at, value };
      // A file's name can be tested only on a request that holds a file.
      if (where === 'file') point.operation = withValue(point, value);
      if (!slot.isOpaque && !isGraphqlDocument(slot)) outer.push(point);
      if (!slot.isOpaque || !isToken([name, ''])) inner.push(...pointsWithin(point));
    }
  }
  // Of values that repeat, as the items of a list in XML do, the first stands for all.
  const distinct = new Map(inner.toReversed().map((point) => [point.name, point]));
  const firsts = inner.filter((point) => distinct.get(point.name) === point);
  return [...outer, ...firsts].slice(0, MAX_INSERTION_POINTS);
}

function pointsWithin(point: InsertionPoint): InsertionPoint[] {
  const { name: outerName, layers } = point.within ?? { name: point.name, layers: [] };
  if (layers.length >= MAX_LAYERS || point.value.length > MAX_DECODED_LENGTH) return [];
  return ENCODING_NAMES.flatMap((as) =>
    ENCODINGS[as].slotsOf(point.value).flatMap(({ name, at, value }) => {
      if (isToken([name, value]) && ENCODINGS.base64.slotsOf(value).length === 0) return [];
      const found: InsertionPoint = {
        ...point,
        name: name === '' ? `${point.name} (${as})` : `${point.name}.${name}`,
        value,
        within: { name: outerName, layers: [...layers, { as, at }] },
      };
      const deeper = pointsWithin(found);
      return deeper.length > 0 ? deeper : [found];
    }),
  );
}

/** It is no value; its variables and its arguments are. */
function isGraphqlDocument({ name, value }: Slot): boolean {
  return name === 'query' && /^\s*(?:query\b.*)?\{/s.test(value);
}

/**
 * The request template with one value changed. JSON takes any value as it is. A query or a form takes an object or a
 * list as `name[key]=…`, and every other place as JSON text.
 */
export function withValue(point: InsertionPoint, value: Json): RequestTemplate {
  const { operation: template, in: where, name, at, within } = point;
  if (!within) return CARRIERS[where].put(template, { name, at }, value);
  const outer = outerPointOf(point);
  return withValue(outer, wrapped(outer.value, within.layers, value));
}

function wrapped(text: string, [layer, ...rest]: Layers, value: Json): Json {
  if (!layer) return value;
  const encoding = ENCODINGS[layer.as];
  const slot = rest.length > 0 && encoding.slotsOf(text).find(({ at }) => `${at}` === `${layer.at}`);
  return encoding.put(text, layer.at, slot ? wrapped(slot.value, rest, value) : value);
}

/** The value that the request itself carries, of which this one may be a part. */
function outerPointOf(point: InsertionPoint): InsertionPoint {
  const { within, ...rest } = point;
  if (!within) return point;
  const slot = CARRIERS[point.in]
    .slotsOf(point.operation)
    .find(({ name, at }) => name === within.name && `${at}` === `${point.at}`);
  return { ...rest, name: within.name, value: slot?.value ?? '' };
}

/** Another point that is tested, and whose flaw would be this one's too. */
export function widerPointOf(point: InsertionPoint): InsertionPoint | undefined {
  const { operation: template, within, alsoOn } = point;
  if (alsoOn !== undefined) return { ...point, operation: { ...template, url: alsoOn }, alsoOn: undefined };
  const outer = within && insertionPointsOf(template).find(({ name }) => name === within.name);
  return outer && { ...outer, group: point.group };
}

/** Whether an object or a list that is put there can reach the application as one. */
export function takesStructure({ in: where, within }: InsertionPoint): boolean {
  return within ? within.layers.at(-1)?.as === 'json' : ['query', 'field', 'json'].includes(where);
}

/** A cookie or a header: it goes with many requests, and no link or form of another site can set it. */
export function isAmbient({ in: where }: InsertionPoint): boolean {
  return where === 'cookie' || where === 'header';
}

/** The values of the URL, the form or the JSON body, which alone may choose the page. */
export function parameterPointsOf(template: RequestTemplate): InsertionPoint[] {
  return insertionPointsOf(template).filter(
    (point) => !point.within && ['query', 'path', 'field', 'json'].includes(point.in),
  );
}

/** The request template with a value in a parameter that no application knows, carried as the input is. */
export function withIgnoredParameter(
  { operation: template, in: where }: InsertionPoint,
  value: string,
): RequestTemplate {
  const name = markerFor('ignored');
  return (
    CARRIERS[where].add?.(template, name, value) ?? CARRIERS.query.put(template, { name, at: [] }, value)
  );
}

/** A site may keep what a mere read sends it, as in a list of recent searches. This marker shows which input it came from. */
export function markerOfRead({ operation: template, name }: InsertionPoint): string {
  return markerFor(`${formShapeOf(template)} ${name}`);
}
