import * as z from 'zod';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { decodeBody } from '../../web/extract/index.js';
import { excerptOf } from '../../web/pages/evidence.js';
import { type Effect, hasEffect } from './breakouts.js';
import { WATCH } from './dom-watcher.js';
import type { Echo } from './escape.js';
import { type Reflection, reflectionInLink, reflectionsInTag, reflectionsOf } from './reflections.js';

const AROUND_EXCERPT = 150;
const MAX_LISTENER_LENGTH = 20_000;

const SINKS = {
  markup: 'Parsed as markup',
  code: 'Parsed as code',
  function: 'Compiled as a function',
  element: 'In the page',
  style: 'In a style',
  link: 'Opened',
  request: 'Requested',
  ran: 'The code ran',
  called: 'The page called the function',
  read: 'Read',
  kept: 'Stored',
};

const sightingSchema = z.object({
  sink: z.enum(Object.keys(SINKS) as (keyof typeof SINKS)[]),
  value: z.string(),
  /** The code that did it, where that is known. */
  by: z.string(),
  cause: z.string().optional(),
  tag: z.string().optional(),
  attributes: z.array(z.tuple([z.string(), z.string()])).optional(),
});
type Sighting = z.infer<typeof sightingSchema>;

const pairsSchema = z.array(z.tuple([z.string(), z.string()])).transform((pairs) => new Map(pairs));

export const watchedSchema = z.object({
  sightings: z.array(sightingSchema),
  /** The code that asked for each source. */
  reads: pairsSchema,
  /** The code that decoded each marker in full. */
  decoded: pairsSchema,
  /** The code of those that wait for messages. */
  listeners: z.array(z.string()),
  hasFields: z.boolean(),
});

export const READ_WATCH = `{
  const watch = ${WATCH};
  watch?.catchUp();
  const listed = (notes = []) => [...notes].map(([key, callers]) => [key, [...callers].sort().join()]);
  ({
    sightings: [...watch?.sightings.values() ?? []],
    reads: listed(watch?.reads),
    decoded: listed(watch?.decoded),
    listeners: [...watch?.listeners ?? [], self.onmessage ?? []].flat().map((one) => String(one.handleEvent ?? one).slice(0, ${MAX_LISTENER_LENGTH})),
    hasFields: !!watch && !!document.querySelector('input, textarea'),
  })
}`;

/** What the watcher saw in one load of a page. */
export interface Trace extends z.infer<typeof watchedSchema> {
  address: string;
  /** What was planted beyond the URL. */
  values: Record<string, string>;
  response: HttpResponse;
  /** The page, and what it has loaded. */
  code: HttpResponse[];
}

export function sightingsOf(marker: string, { sightings }: Trace): Sighting[] {
  return sightings.filter(({ value }) => value.toLowerCase().includes(marker));
}

/** What the page's scripts made of a marker. What the server itself wrote is left to the checks of responses. */
export function echoOf(marker: string, trace: Trace): Echo {
  const { response } = trace;
  const html = decodeBody(response);
  const written = html.toLowerCase().includes(marker) ? reflectionsOf(html, marker) : [];
  const keys = new Set(written.map((one) => JSON.stringify(one)));
  const seen = sightingsOf(marker, trace).map((sighting) => ({
    sighting,
    reflections: reflectionsAt(sighting, marker)
      .filter((one) => !['element', 'style'].includes(sighting.sink) || !keys.has(JSON.stringify(one)))
      .map((one) => ({ ...one, isFromScript: sighting.sink !== 'markup' })),
  }));
  const planted = Object.entries(trace.values).flatMap(([name, value]) =>
    value.includes(marker) ? `with ${name} as ${value}` : [],
  );
  const exhibitOf = ({ sink, value, cause }: Sighting) => {
    const at = value.toLowerCase().indexOf(marker);
    const excerpt = excerptOf(value, at - AROUND_EXCERPT, at + AROUND_EXCERPT);
    return {
      response,
      excerpt: `In the browser, at ${[trace.address, cause ?? planted].flat().join(', ')}\n${SINKS[sink]}: ${excerpt}`,
    };
  };
  const first = seen.find(({ reflections }) => reflections.length > 0);

  return {
    marker,
    reflections: seen.flatMap(({ reflections }) => reflections),
    exhibit: first ? exhibitOf(first.sighting) : { response },
    proofOf(effect: Effect) {
      if (written.some((one) => hasEffect(one, marker, effect))) return undefined;
      // Markup and code count by their outcome: a sanitiser may parse the one, and a policy forbid the other.
      const shown = seen.find(({ sighting: { sink }, reflections }) =>
        sink === 'ran'
          ? effect === 'script'
          : sink !== 'markup' && sink !== 'code' && reflections.some((one) => hasEffect(one, marker, effect)),
      );
      return shown && exhibitOf(shown.sighting);
    },
  };
}

function reflectionsAt({ sink, value, tag = '', attributes }: Sighting, marker: string): Reflection[] {
  switch (sink) {
    case 'markup':
      return reflectionsOf(value, marker);
    case 'code':
    case 'function':
      return [{ context: 'script', code: value }];
    case 'element':
      return reflectionsInTag(tag, new Map(attributes), marker);
    case 'style':
      return [{ context: 'style', value }];
    case 'link':
      return [reflectionInLink(value)];
    case 'request':
      return [{ context: 'request URL', value }];
    case 'called':
      return [{ context: 'function name' }];
    default:
      return [];
  }
}
