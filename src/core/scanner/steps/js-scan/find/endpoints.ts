import { constantOf, fold, holeNamed } from '../syntax/fold.js';
import { type Call, keyOf, type Node, nameOf, receiverOf } from '../syntax/nodes.js';
import { append, type Variable } from '../syntax/scope.js';
import type { Tree } from '../syntax/tree.js';
import { type Payload, PayloadReader } from './payload.js';

const METHOD = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE)$/;
const CLIENT_NAME = /axios|http|api|client|request|agent|^ky$|^(?:\$|jQuery)$/i;
const ROUTE_KEYS = [
  'component',
  'components',
  'element',
  'children',
  'loadChildren',
  'loadComponent',
  'lazy',
];
const MAX_ROUTE_DEPTH = 8;
const MAX_PAYLOAD_LENGTH = 8000;

/** A request that a script makes, or a page that its router knows. */
export interface ScriptEndpoint {
  method: string;
  /** As written, with holes for what is known only at run time. */
  url: string;
  /** For a GET, what goes into its query. */
  payload: Payload | undefined;
}

interface ScriptRequest {
  method: string | undefined;
  url: Node | undefined;
  base?: string;
  payload?: Payload;
}

/** One at a time, so that the caller can stop: a short script can spell any number of them. */
export function* findEndpoints(tree: Tree): Generator<ScriptEndpoint> {
  const reader = new RequestReader(tree);
  for (const call of tree.calls) {
    const { method, url, base = '', payload } = reader.read(call) ?? {};
    if (!url || !method || !METHOD.test(method)) continue;
    const size = payload ? JSON.stringify(payload).length : 0;
    const sent = size <= MAX_PAYLOAD_LENGTH ? payload : undefined;
    for (const text of fold(url, tree)) yield { method, url: joined(base, text), payload: sent };
  }
  for (const url of routesOf(tree)) yield { method: 'GET', url, payload: undefined };
}

function joined(base: string, path: string): string {
  if (base === '' || /^(?:https?:)?\/\//.test(path)) return path;
  return `${base.replace(/\/$/, '')}/${path.replace(/^\//, '')}`;
}

class RequestReader {
  private readonly callsOn = new Map<Variable, Call[]>();
  private readonly payloads: PayloadReader;
  private readonly defaultBase: string | undefined;

  constructor(private readonly tree: Tree) {
    for (const call of tree.calls) {
      const receiver = /^(?:send|append|set)$/.test(nameOf(call.callee)) ? receiverOf(call) : undefined;
      const variable = receiver && tree.variableOf(receiver);
      if (variable) append(this.callsOn, variable, call);
    }
    this.payloads = new PayloadReader(tree, (node) => this.callsMadeOn(node));
    const setting = tree.assignments.find(
      ({ left }) =>
        left.type === 'MemberExpression' && keyOf(left) === 'baseURL' && nameOf(left.object) === 'defaults',
    );
    this.defaultBase = setting && fold(setting.right, tree)[0];
  }

  read(call: Call): ScriptRequest | undefined {
    const [name, receiver, [first, second]] = [nameOf(call.callee), receiverOf(call), call.arguments];
    if (!first) return undefined;
    if (/^(?:\$?fetch|ScriptRequest)$/.test(name)) {
      const options = this.tree.propertiesOf(second);
      const payload = this.payloads.read(options?.get('body'), 'json');
      return { method: this.methodOf(options?.get('method')), url: first, payload };
    }
    if (name === 'EventSource') return { method: 'GET', url: first };
    if (name === 'sendBeacon')
      return { method: 'POST', url: first, payload: this.payloads.read(second, 'json') };
    if (name === 'ajax') return this.configured(call, 'form', '');
    if (name === 'axios' || name === '$http') return this.configured(call, 'json', this.defaultBase);
    if (!receiver) return undefined;
    if (name === 'request' && this.baseOf(receiver) !== undefined)
      return this.configured(call, 'json', this.baseOf(receiver));
    if (name === 'open' && second) {
      const send = this.callsMadeOn(receiver).find((other) => (other.start ?? 0) > (call.start ?? 0));
      return {
        method: this.methodOf(first),
        url: second,
        payload: this.payloads.read(send?.arguments[0], 'form'),
      };
    }
    const method = name === 'getJSON' ? 'GET' : name.toUpperCase();
    return METHOD.test(method) ? this.shorthand(method, receiver, first, second) : undefined;
  }

  /** `client.get(url, options)` and `client.post(url, data)`. */
  private shorthand(
    method: string,
    client: Node,
    url: Node,
    second: Node | undefined,
  ): ScriptRequest | undefined {
    const isJquery = /^(?:\$|jQuery)$/.test(nameOf(client));
    const base = this.baseOf(client);
    // A map has a get() too. Where minifying has taken the client's name, only a path tells them apart.
    const isClient = base !== undefined || CLIENT_NAME.test(nameOf(client));
    const looksRight =
      base !== undefined || isJquery ? /./ : isClient ? /\// : /^(?:\uE000\w+\uE001)?\/\w|^https?:/;
    if (!fold(url, this.tree).some((text) => looksRight.test(text))) return undefined;
    const data = isJquery || method.startsWith('P') ? second : this.tree.propertiesOf(second)?.get('params');
    return { method, url, base, payload: this.payloads.read(data, isJquery ? 'form' : 'json') };
  }

  /** `ajax(settings)` and `ajax(url, settings)`. */
  private configured(call: Call, type: Payload['type'], base: string | undefined): ScriptRequest {
    const [first, second] = call.arguments;
    const settings = this.tree.propertiesOf(first) ?? this.tree.propertiesOf(second);
    const method = this.methodOf(settings?.get('method') ?? settings?.get('type'));
    const data = (method === 'GET' ? settings?.get('params') : undefined) ?? settings?.get('data');
    return {
      method,
      url: settings?.get('url') ?? first,
      base: constantOf(settings?.get('baseURL'), this.tree) ?? base,
      payload: this.payloads.read(data, type),
    };
  }

  /** The base URL of an axios client; nothing for anything else. */
  private baseOf(client: Node): string | undefined {
    if (nameOf(client) === 'axios') return this.defaultBase ?? '';
    const made = this.tree.resolve(client);
    if (made.type !== 'CallExpression' || nameOf(made.callee) !== 'create') return undefined;
    const base = this.tree.propertiesOf(made.arguments[0])?.get('baseURL');
    if (base) return fold(base, this.tree)[0];
    return nameOf(receiverOf(made)) === 'axios' ? '' : undefined;
  }

  private methodOf(node: Node | undefined): string | undefined {
    return node ? constantOf(node, this.tree)?.toUpperCase() : 'GET';
  }

  private callsMadeOn(node: Node): Call[] {
    const variable = this.tree.variableOf(node);
    const calls = (variable && this.callsOn.get(variable)) ?? [];
    this.tree.spend(calls.length);
    return calls;
  }
}

/** The paths of route tables, as the routers of Vue, React and Angular take them. */
function routesOf(tree: Tree): string[] {
  const paths: string[] = [];
  const seen = new Set<Node>();
  const visit = (node: Node, parent: string, depth: number): void => {
    const route = seen.has(node) || depth > MAX_ROUTE_DEPTH ? undefined : tree.propertiesOf(node);
    seen.add(node);
    const own = ROUTE_KEYS.some((key) => route?.has(key)) ? constantOf(route?.get('path'), tree) : undefined;
    if (!route || own === undefined || /[*\s]/.test(own)) return;
    const path = own.startsWith('/') ? own : joined(parent, own);
    paths.push(path.replace(/:(\w+)(?:\([^)]{0,100}\))?\??/g, (_, name: string) => holeNamed(name)));
    const children = route.get('children');
    const list = children && tree.resolve(children);
    for (const child of list?.type === 'ArrayExpression' ? list.elements : [])
      if (child) visit(child, path, depth + 1);
  };
  for (const object of tree.objects) {
    if (object.properties.some((part) => part.type === 'Property' && keyOf(part) === 'path'))
      visit(object, '/', 0);
  }
  return paths;
}
