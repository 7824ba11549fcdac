import { plural } from '../../../../shared/support/text.js';
import { graphqlTemplate } from '../../../web/api/graphql-request.js';
import type { Json } from '../../../web/api/json.js';
import type { Endpoint, GraphqlService } from '../../../web/api/leads.js';
import { templateOf } from '../../../web/requests/request-template.js';
import { actionSignOf, isDangerousWord } from '../action-signs.js';
import { BOUNDS } from '../bounds.js';
import { namesCredential } from '../credentials.js';
import { sampleText } from '../sample-text.js';
import type { Graph, GraphField, GraphType, TypeReference } from './introspection.js';

const MAX_SELECTED = 5;
/** Filters nest without end, so what is optional is filled in only near the top. */
const OPTIONAL_DEPTH = 2;
const SCALARS = new Map<string, Json>([
  ['Int', 1],
  ['Float', 1],
  ['Long', 1],
  ['Boolean', false],
  ['ID', '1'],
]);

/** The query of one field, with what it takes to give it other values. */
export interface GraphQuery extends Endpoint {
  service: GraphqlService;
  field: string;
  query: string;
  variables: Record<string, Json>;
  /** The names of the arguments that it cannot do without. */
  required: string[];
}

/** One query for each field of the query type. Mutations and subscriptions are never looked at. */
export function readGraph(
  graph: Graph,
  service: GraphqlService,
): { endpoints: GraphQuery[]; omissions: string[] } {
  const writer = new QueryWriter(graph);
  const fields = graph.types.find(({ name }) => name === graph.queryType.name)?.fields ?? [];
  const endpoints = fields.slice(0, BOUNDS.operations).map((field): GraphQuery => {
    const { query, variables } = writer.write(field);
    // A query is classified as a read, whatever the HTTP method.
    const asRead = templateOf('GET', service.url, { body: { type: 'json', value: variables } });
    const hazard = actionSignOf(asRead, { name: field.name }) ?? null;
    const template = { ...graphqlTemplate(service, query, variables), hazard };
    const required = field.args.filter(({ type }) => isRequired(type)).map(({ name }) => name);
    return {
      operation: template,
      schemes: [],
      foundOn: service.url,
      service,
      field: field.name,
      query,
      variables,
      required,
    };
  });
  const isCut = fields.length > BOUNDS.operations;
  return {
    endpoints,
    omissions: isCut ? [`only the first ${plural(BOUNDS.operations, 'field')} are read`] : [],
  };
}

class QueryWriter {
  private readonly types: Map<string, GraphType>;
  private valuesLeft = 0;

  constructor(graph: Graph) {
    this.types = new Map(graph.types.map((type) => [type.name, type]));
  }

  write(field: GraphField): { query: string; variables: Record<string, Json> } {
    this.valuesLeft = BOUNDS.sampleValues;
    // All queries share a URL, so the field's name in each variable keeps their findings apart.
    const args = field.args
      .slice(0, BOUNDS.parameters)
      // A made-up cursor fails the whole query, as does paging from both ends.
      .filter(({ name, type }) => isRequired(type) || !/^(?:after|before|last|cursor)$/.test(name))
      .map((arg) => ({ ...arg, variable: `${field.name}_${arg.name}` }));
    const inBrackets = (texts: string[]): string => (texts.length > 0 ? `(${texts.join(', ')})` : '');
    const declared = inBrackets(args.map(({ variable, type }) => `$${variable}: ${spellType(type)}`));
    const passed = inBrackets(args.map(({ name, variable }) => `${name}: $${variable}`));
    return {
      query: `query${declared} { ${field.name}${passed}${this.selectionOf(field.type, true)} }`,
      variables: Object.fromEntries(
        args.map(({ variable, name, type }) => [variable, this.sample(type, name, 0)]),
      ),
    };
  }

  /** A few plain fields, so that a change in the result shows. */
  private selectionOf(reference: TypeReference, mayDescend: boolean): string {
    if (isLeaf(reference)) return '';
    const fields = (this.typeOf(reference)?.fields ?? [])
      .slice(0, BOUNDS.parameters)
      .filter(({ name, args }) => !args.some(({ type }) => isRequired(type)) && !isDangerousWord(name))
      .filter(({ name }) => !namesCredential(name));
    const leaves = fields.filter(({ type }) => isLeaf(type)).slice(0, MAX_SELECTED);
    const nested = mayDescend && leaves.length === 0 ? fields.slice(0, 1) : [];
    const selected = [...leaves, ...nested].map(({ name, type }) => name + this.selectionOf(type, false));
    return ` { ${['__typename', ...selected].join(' ')} }`;
  }

  private sample(reference: TypeReference, name: string, depth: number): Json {
    if (reference.ofType) {
      const inner = this.sample(reference.ofType, name, depth);
      return reference.kind === 'LIST' ? [inner] : inner;
    }
    this.valuesLeft--;
    const type = this.typeOf(reference);
    if (reference.kind === 'ENUM') {
      const names = (type?.enumValues ?? []).slice(0, BOUNDS.parameters).map((value) => value.name);
      return names.find((each) => !isDangerousWord(each)) ?? null;
    }
    if (reference.kind !== 'INPUT_OBJECT') {
      return SCALARS.get(reference.name ?? '') ?? sampleText(name, reference.name ?? '');
    }
    const entries: [string, Json][] = [];
    for (const field of (type?.inputFields ?? []).slice(0, BOUNDS.parameters)) {
      if (this.valuesLeft <= 0 || depth >= BOUNDS.sampleDepth) break;
      const isWanted = isLeaf(field.type) || (depth + 1 < OPTIONAL_DEPTH && this.typeOf(field.type) !== type);
      if (isRequired(field.type) || isWanted)
        entries.push([field.name, this.sample(field.type, field.name, depth + 1)]);
    }
    return Object.fromEntries(entries);
  }

  private typeOf(reference: TypeReference): GraphType | undefined {
    return this.types.get(unwrap(reference).name ?? '');
  }
}

function unwrap(reference: TypeReference): TypeReference {
  return reference.ofType ? unwrap(reference.ofType) : reference;
}

function isRequired({ kind }: TypeReference): boolean {
  return kind === 'NON_NULL';
}

function isLeaf(reference: TypeReference): boolean {
  return ['SCALAR', 'ENUM'].includes(unwrap(reference).kind);
}

function spellType({ kind, name, ofType }: TypeReference): string {
  if (!ofType) return name ?? 'String';
  return kind === 'LIST' ? `[${spellType(ofType)}]` : `${spellType(ofType)}!`;
}
