import type { Json } from '../../../../shared/readers/parse-json.js';
import { constantOf, fold, HOLE } from '../syntax/fold.js';
import { type Call, type Node, nameOf, receiverOf } from '../syntax/nodes.js';
import type { Tree } from '../syntax/tree.js';

const MAX_FIELDS = 40;
const MAX_DEPTH = 3;
/** Of one payload, however its objects are nested and shared. */
const MAX_VALUES = 100;

/** The fields that a request sends, with the script's values where it has them and samples elsewhere. */
export interface Payload {
  type: 'json' | 'form' | 'multipart';
  fields: Record<string, Json>;
}

export function sampleFor(name: string): string {
  if (/mail/i.test(name)) return 'test@example.invalid';
  return /id$|^(?:page|count|limit|offset|size|amount|quantity|qty)$/i.test(name) ? '1' : 'test';
}

export class PayloadReader {
  private values = 0;

  /** @param callsOn Gives the `append` and `set` calls made on a variable. */
  constructor(
    private readonly tree: Tree,
    private readonly callsOn: (node: Node) => Call[],
  ) {}

  /** @param objectType How the client at hand sends a plain object. */
  read(given: Node | undefined, objectType: Payload['type']): Payload | undefined {
    if (!given) return undefined;
    this.values = 0;
    const payload = this.recognise(given, objectType);
    return Object.keys(payload.fields).length > 0 ? payload : undefined;
  }

  private recognise(given: Node, objectType: Payload['type']): Payload {
    const node = this.tree.resolve(given);
    if (node.type === 'ObjectExpression') return { type: objectType, fields: this.fieldsOf(node, 0) };
    if (node.type === 'CallExpression' || node.type === 'NewExpression') {
      const name = nameOf(node.callee);
      const fields = this.fieldsOf(node.arguments[0], 0);
      if (name === 'stringify' || name === 'param')
        return { type: nameOf(receiverOf(node)) === 'JSON' ? 'json' : 'form', fields };
      if (name === 'URLSearchParams' || name === 'FormData')
        return {
          type: name === 'FormData' ? 'multipart' : 'form',
          fields: { ...fields, ...this.appendedTo(given) },
        };
    }
    const [text = ''] = fold(given, this.tree);
    const pairs = /^[\w.[\]-]+=/.test(text) ? [...new URLSearchParams(text)].slice(0, MAX_FIELDS) : [];
    const filled = pairs.map(([name, value]) => [name, value.replace(HOLE, sampleFor(name))]);
    return { type: 'form', fields: Object.fromEntries(filled) };
  }

  private appendedTo(form: Node): Record<string, Json> {
    const calls = this.callsOn(form).slice(0, MAX_FIELDS);
    return Object.fromEntries(
      calls.flatMap(({ arguments: [key, value] }) => {
        const name = constantOf(key, this.tree);
        return name === undefined || !value ? [] : [[name, this.valueOf(name, value, MAX_DEPTH)]];
      }),
    );
  }

  private fieldsOf(object: Node | undefined, depth: number): Record<string, Json> {
    const properties = [...(this.tree.propertiesOf(object) ?? [])].slice(
      0,
      Math.min(MAX_FIELDS, MAX_VALUES - this.values),
    );
    this.values += properties.length;
    return Object.fromEntries(
      properties.map(([name, value]) => [name, this.valueOf(name, value, depth + 1)]),
    );
  }

  private valueOf(name: string, given: Node, depth: number): Json {
    // A password or key found in the script is never sent.
    if (/pass(?:w|$)|pwd|secret|token|api_?key/i.test(name)) return sampleFor(name);
    const node = this.tree.resolve(given);
    if (node.type === 'Literal' && (typeof node.value === 'number' || typeof node.value === 'boolean'))
      return node.value;
    if (node.type === 'ObjectExpression' && depth < MAX_DEPTH) return this.fieldsOf(node, depth);
    if (node.type === 'ArrayExpression' && depth < MAX_DEPTH)
      return node.elements.slice(0, 1).map((item) => (item ? this.valueOf(name, item, depth + 1) : null));
    return constantOf(given, this.tree) || sampleFor(name);
  }
}
