import * as z from 'zod';
import { SEVERITIES } from '../../../shared/contracts/finding.js';
import { parseFlow } from '../language/flow.js';
import { type Expression, nodesOf } from '../language/syntax.js';
import { toBytes, Unsupported } from '../language/values.js';
import { httpBlockSchema } from './http-block.js';
import { OPERATORS } from './operators.js';
import {
  choiceOf,
  countSchema,
  entriesOf,
  flagSchema,
  listOf,
  scalarSchema,
  textSchema,
  textsSchema,
  wordsSchema,
} from './scalars.js';

/** From the oldest. */
export const TLS_VERSION_NAMES = ['ssl30', 'tls10', 'tls11', 'tls12', 'tls13'] as const;

const optionalText = scalarSchema.optional().catch(undefined);
const tlsVersionSchema = z.preprocess(
  (name) => (name === 'sslv3' ? 'ssl30' : name),
  z.enum(TLS_VERSION_NAMES),
);

const dnsBlockSchema = z
  .strictObject({
    ...OPERATORS,
    name: textSchema,
    type: z
      .string()
      .toUpperCase()
      .pipe(z.enum(['A', 'AAAA', 'CAA', 'CNAME', 'DS', 'MX', 'NS', 'PTR', 'SOA', 'SRV', 'TLSA', 'TXT']))
      .default('A'),
    class: choiceOf('inet').optional(),
    recursion: flagSchema.unwrap().default(true),
    retries: countSchema.optional(),
  })
  .transform((block) => ({ ...block, protocol: 'dns' as const }));
export type DnsBlock = z.infer<typeof dnsBlockSchema>;

const sslBlockSchema = z
  .strictObject({
    ...OPERATORS,
    address: z.enum(['{{Host}}:{{Port}}', '{{Hostname}}']),
    min_version: tlsVersionSchema.default('ssl30'),
    max_version: tlsVersionSchema.default('tls13'),
    cipher_suites: listOf(z.string()),
    scan_mode: z.string().optional(),
  })
  .transform((block) => ({ ...block, protocol: 'ssl' as const }));
export type SslBlock = z.infer<typeof sslBlockSchema>;

const infoSchema = z.object({
  name: scalarSchema,
  severity: z
    .string()
    .trim()
    .pipe(choiceOf(...SEVERITIES, 'unknown'))
    .default('unknown'),
  description: optionalText,
  impact: optionalText,
  remediation: optionalText,
  reference: textsSchema,
  tags: wordsSchema,
  metadata: z.object({ vendor: optionalText, product: optionalText, framework: optionalText }).catch({}),
  classification: z
    .object({
      'cve-id': wordsSchema,
      'cwe-id': wordsSchema,
      'cvss-metrics': optionalText,
      'cvss-score': optionalText,
    })
    .catch({ 'cve-id': [], 'cwe-id': [] }),
});

/** nuclei's template format, as far as it needs no code. Its expressions come out parsed. */
export const templateSchema = z
  .strictObject({
    id: scalarSchema.pipe(z.string().regex(/^[\w.-]{1,120}$/, 'may only hold letters, digits and . _ -')),
    info: infoSchema,
    variables: entriesOf(textSchema),
    constants: entriesOf(textSchema),
    flow: z.string().optional(),
    dns: listOf(dnsBlockSchema),
    ssl: listOf(sslBlockSchema),
    http: listOf(httpBlockSchema),
    'stop-at-first-match': flagSchema,
    'self-contained': flagSchema,
  })
  .transform(({ flow, variables, constants, ...template }) => {
    const blocks = [...template.dns, ...template.ssl, ...template.http];
    if (!blocks.some(({ matchers, extractors }) => matchers.length + extractors.length > 0))
      throw new Unsupported('it has no matcher or extractor');
    if (template.ssl.length > 0 && template.ssl.length < blocks.length)
      throw new Unsupported('it mixes "ssl" with another protocol');
    const isRequest = (protocol: string, id?: string): boolean =>
      blocksNamed(blocks, protocol, id).length > 0;
    return {
      ...template,
      blocks,
      variables: new Map([...variables, ...constants]),
      flow: flow?.trim() ? parseFlow(toBytes(flow), isRequest) : undefined,
    };
  });
export type Template = z.infer<typeof templateSchema>;
export type TemplateSource = Record<string, unknown>;
export type Block = z.infer<typeof httpBlockSchema> | DnsBlock | SslBlock;

/** The requests of a protocol, or the one with this id or number. */
export function blocksNamed(blocks: readonly Block[], protocol: string, id?: string): Block[] {
  return blocks
    .filter((block) => block.protocol === protocol)
    .filter((block, at) => id === undefined || id === block.id || id === String(at + 1));
}

/** Every expression that makes up what the template sends. */
export function nodesSentBy({ variables, http, dns }: Template): Expression[] {
  const inHttp = http.flatMap(({ requests, payloads }) => [
    ...requests.flatMap(({ target, headers, body }) => [
      target,
      ...headers.map(([, value]) => value),
      body ?? [],
    ]),
    ...payloads.map(([, values]) => values),
  ]);
  return [...variables.values(), ...inHttp.flat(), ...dns.map(({ name }) => name)].flatMap((expression) => [
    ...nodesOf(expression),
  ]);
}

/** The names that a request's matchers and extractors read. */
export function namesReadBy({ matchers, extractors }: Block): Set<string> {
  const names = new Set<string>();
  for (const operator of [...matchers, ...extractors]) {
    if (operator.part) names.add(operator.part);
    for (const key of operator.type === 'kval' ? operator.kval : []) names.add(key);
    for (const { expression } of operator.type === 'dsl' ? operator.dsl : [])
      for (const node of nodesOf(expression))
        if (node.is === 'variable' || node.is === 'call') names.add(node.name);
  }
  return names;
}
