import * as z from 'zod';
import {
  accountSchema,
  analysisSchema,
  CALL_NAMES,
  changesNothing,
  type Endpoint,
  endpointOf,
  errorBodySchema,
  findingSchema,
  groupOf,
  hasInputInQuery,
  listedFindingSchema,
  pathParametersOf,
  reportSchema,
  scanEntrySchema,
  scanEventSchema,
  scanSchema,
  userSchema,
} from '../shared/contracts/index.js';
import { VERSION } from '../shared/support/version.js';

const SHARED = {
  Account: accountSchema,
  Analysis: analysisSchema,
  Error: errorBodySchema,
  Finding: findingSchema,
  ListedFinding: listedFindingSchema,
  Report: reportSchema,
  Scan: scanSchema,
  ScanEntry: scanEntrySchema,
  ScanEvent: scanEventSchema,
  User: userSchema,
};

const WHO = {
  public: 'Anyone.',
  user: 'A signed-in user or an API token.',
  session: 'A signed-in user, and no API token.',
  admin: 'An admin.',
} as const;

const referenceTo = (name: string): string => `#/components/schemas/${name}`;

export function openApiDocument(serverUrl: string): { openapi: string } {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(SHARED)) registry.add(schema, { id });

  const paths: Record<string, Record<string, object>> = {};
  for (const name of CALL_NAMES) {
    const endpoint = endpointOf(name);
    const { response, access } = endpoint;
    if (typeof response !== 'string' && !registry.has(response))
      registry.add(response, { id: `${name}Reply` }); // Generated clients are named after these ids.
    const path = endpoint.path.replace(/:(\w+)/g, '{$1}');
    paths[path] ??= {};
    paths[path][endpoint.method.toLowerCase()] = {
      operationId: name,
      tags: [groupOf(name)],
      summary: endpoint.summary,
      description: `${WHO[access]}${changesNothing(endpoint) ? ' It changes nothing.' : ''}`,
      'x-access': access,
      security: access === 'public' ? [] : [{ bearer: [] }],
      ...requestOf(endpoint),
      responses: {
        200: { description: 'Done', content: responseOf(endpoint, registry) },
        default: { description: 'Refused or failed', content: json({ $ref: referenceTo('Error') }) },
      },
    };
  }

  const { schemas } = z.toJSONSchema(registry, { uri: referenceTo, io: 'input' });
  const document = {
    openapi: '3.1.0',
    info: { title: 'Parapet', version: VERSION },
    servers: [{ url: serverUrl }],
    paths,
    components: {
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer', description: 'An access token or an API token' },
      },
      schemas: Object.fromEntries(
        Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [id, schema]),
      ),
    },
  };
  return document;
}

function requestOf(endpoint: Endpoint): object {
  const { properties = {}, required = [] } = z.toJSONSchema(endpoint.input, { io: 'input' });
  const inPath = pathParametersOf(endpoint);
  const isParameter = (name: string): boolean => inPath.includes(name) || hasInputInQuery(endpoint);
  const fields = Object.entries(properties);
  const parameters = fields
    .filter(([name]) => isParameter(name))
    .map(([name, schema]) => ({
      name,
      in: inPath.includes(name) ? 'path' : 'query',
      required: required.includes(name),
      schema,
    }));

  if (endpoint.takesFiles) {
    const files = { type: 'array', items: { type: 'string', contentMediaType: 'application/octet-stream' } };
    const schema = { type: 'object', properties: { files }, required: ['files'] };
    return { parameters, requestBody: { required: true, content: { 'multipart/form-data': { schema } } } };
  }
  const inBody = fields.filter(([name]) => !isParameter(name));
  if (inBody.length === 0) return { parameters };
  const schema = {
    type: 'object',
    properties: Object.fromEntries(inBody),
    required: required.filter((name) => !isParameter(name)),
    additionalProperties: false,
  };
  return { parameters, requestBody: { required: schema.required.length > 0, content: json(schema) } };
}

function responseOf({ response }: Endpoint, registry: z.core.$ZodRegistry<{ id: string }>): object {
  if (response === 'file') return { '*/*': {} };
  if (response === 'events') return { 'text/event-stream': { schema: { $ref: referenceTo('ScanEvent') } } };
  return json({ $ref: referenceTo(registry.get(response)?.id ?? '') });
}

function json(schema: object): object {
  return { 'application/json': { schema } };
}
