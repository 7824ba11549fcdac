import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import * as z from 'zod';

const ajv = new Ajv();
addFormats.default(ajv);
const formatted = (format: string) => z.string().refine(ajv.compile({ type: 'string', format }), format);
const pairs = z.array(z.object({ name: z.string(), value: z.string() }));
const message = {
  httpVersion: z.enum(['HTTP/1.1', 'HTTP/2']),
  cookies: pairs,
  // ZAP joins them into a message, which it parses again.
  headers: z.array(z.object({ name: z.string().regex(/^[^\s:]+$/), value: z.string().regex(/^[^\r\n]*$/) })),
  headersSize: z.int(),
  bodySize: z.int(),
};

/** What HAR 1.2 requires, and Parapet's own fields. */
const harSchema = z.object({
  log: z.object({
    version: z.literal('1.2'),
    creator: z.object({ name: z.string(), version: z.string() }),
    comment: z.string(),
    _omitted: z.array(z.object({ code: z.string(), count: z.int() })),
    entries: z.array(
      z.object({
        startedDateTime: formatted('date-time'),
        time: z.number().min(0),
        request: z.object({
          ...message,
          method: z.string(),
          url: formatted('uri'),
          queryString: pairs,
          postData: z.object({ mimeType: z.string(), text: z.string() }).optional(),
          _target: z.string().optional(),
        }),
        response: z.object({
          ...message,
          status: z.int(),
          statusText: z.string(),
          content: z.object({ size: z.int(), mimeType: z.string(), text: z.string().optional() }),
          redirectURL: z.string(),
          _error: z.string().optional(),
        }),
        cache: z.object({}),
        timings: z.object({ send: z.number().min(0), wait: z.number().min(0), receive: z.number().min(0) }),
        comment: z.string(),
        _step: z.string(),
        _task: z.string().optional(),
        _check: z.string().optional(),
      }),
    ),
  }),
});

export type Har = z.infer<typeof harSchema>['log'];

export function parseHar(text: string): Har {
  return harSchema.parse(JSON.parse(text)).log;
}

/** As a lab's server logs them: the method and the request target, sorted. */
export function requestsIn({ entries }: Har): string[] {
  return entries
    .map(
      ({ request: { method, url, _target } }) => `${method} ${_target ?? url.replace(/^\w+:\/\/[^/]+/, '')}`,
    )
    .sort();
}
