import { type ESTree, parseScript } from 'meriyah';
import { truncate } from '../../../shared/support/text.js';
import { BoundExceeded, joined, type Lookup, listOf, textOf, Unsupported, type Value } from './values.js';

const MAX_FLOW_LENGTH = 4096;
const MAX_STEPS = 10_000;

/** All that a flow can reach. */
export interface FlowHost {
  /**
   * Runs the protocol's requests with these ids, or all of them, and says whether one matched.
   * @param isCondition The flow goes on from the result, so a match is no finding yet.
   */
  request(protocol: string, ids: readonly string[], isCondition: boolean): Promise<boolean>;
  get: Lookup;
  set(name: string, value: Value | undefined): void;
}

export interface Flow {
  /** The variables that it may set. */
  names: string[];
  run(host: FlowHost): Promise<void>;
}

interface State {
  host: FlowHost;
  locals: Map<string, Result>;
  steps: number;
}

type Result = Value | undefined;
type Term = (state: State) => Promise<Result> | Result;
type Jump = 'BreakStatement' | 'ContinueStatement' | undefined;
type Statement = (state: State) => Promise<Jump>;

/**
 * A flow is written in JavaScript, and is never run as such. Its conditions, loops over extracted values and calls of
 * requests are interpreted; anything else is refused here.
 * @param isRequest Whether the template has such a request, or with no id, such a protocol.
 */
export function parseFlow(source: string, isRequest: (protocol: string, id?: string) => boolean): Flow {
  const names: string[] = [];
  const locals = new Set<string>();

  function statement(node: ESTree.Node): Statement {
    const run = uncounted(node);
    return (state) => {
      count(state);
      return run(state);
    };
  }

  function uncounted(node: ESTree.Node): Statement {
    switch (node.type) {
      case 'Program':
      case 'BlockStatement':
        return inTurn(node.body.map(statement));
      case 'EmptyStatement':
        return inTurn([]);
      case 'BreakStatement':
      case 'ContinueStatement':
        return async () => node.type;
      case 'ExpressionStatement':
        return effect(term(node.expression));
      case 'VariableDeclaration':
        return inTurn(
          node.declarations.map(({ id, init }) =>
            effect(assignment(declare(id), init ? term(init, true) : () => undefined)),
          ),
        );
      case 'IfStatement': {
        const [test, whenTrue] = [term(node.test, true), statement(node.consequent)];
        const whenFalse = node.alternate && statement(node.alternate);
        return async (state) => ((await test(state)) ? whenTrue : whenFalse)?.(state);
      }
      case 'ForOfStatement': {
        const name = declare(
          node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left,
        );
        const [items, body] = [term(node.right), statement(node.body)];
        return async (state) => {
          for (const item of listOf((await items(state)) ?? [])) {
            state.locals.set(name, item);
            if ((await body(state)) === 'BreakStatement') break;
          }
          return undefined;
        };
      }
      default:
        return refuse(node.type);
    }
  }

  function declare(node: ESTree.Node | undefined): string {
    if (node?.type !== 'Identifier') return refuse(node?.type);
    locals.add(node.name);
    return node.name;
  }

  function term(node: ESTree.Node, isCondition = false): Term {
    switch (node.type) {
      case 'Literal': {
        const { value } = node;
        return typeof value === 'bigint' || value instanceof RegExp
          ? refuse('literal')
          : () => value ?? undefined;
      }
      case 'Identifier':
        return locals.has(node.name) || node.name === 'undefined'
          ? (state) => state.locals.get(node.name)
          : refuse(node.name);
      case 'ArrayExpression':
        return all(node.elements.map((element) => term(element ?? refuse('hole'))));
      case 'AssignmentExpression':
        return node.operator === '='
          ? assignment(declare(node.left), term(node.right, true))
          : refuse(node.operator);
      case 'UnaryExpression': {
        const operand = node.operator === '!' ? term(node.argument, true) : refuse(node.operator);
        return async (state) => !(await operand(state));
      }
      case 'LogicalExpression': {
        const isAnd = node.operator === '&&';
        const [left, right] = [term(node.left, isCondition || isAnd), term(node.right, isCondition)];
        return async (state) => {
          const first = await left(state);
          return Boolean(first) === isAnd ? right(state) : first;
        };
      }
      case 'BinaryExpression': {
        const operate = OPERATORS.get(node.operator) ?? refuse(node.operator);
        const [left, right] = [term(node.left, true), term(node.right, true)];
        return async (state) => {
          count(state);
          return operate(await left(state), await right(state));
        };
      }
      case 'MemberExpression': {
        const key = keyOf(node);
        if (isTemplate(node.object)) return async (state) => state.host.get(textOf((await key(state)) ?? ''));
        const object = term(node.object);
        return async (state) => memberOf(await object(state), await key(state));
      }
      case 'CallExpression':
        return call(node, isCondition);
      default:
        return refuse(node.type);
    }
  }

  function keyOf({ computed, property }: ESTree.MemberExpression): Term {
    return !computed && property.type === 'Identifier' ? () => property.name : term(property);
  }

  function call({ callee, arguments: given }: ESTree.CallExpression, isCondition: boolean): Term {
    const operands = given.map((operand) => term(operand));
    const [first = () => undefined, second = () => undefined] = operands;
    const named = callee.type === 'MemberExpression' ? callee.property : callee;
    const name = named.type === 'Identifier' ? named.name : named.type;
    if (name === 'hasOwnProperty' && callee.type === 'MemberExpression' && isTemplate(callee.object))
      return async (state) => state.host.get(textOf((await first(state)) ?? '')) !== undefined;
    if (callee.type !== 'Identifier') return refuse(name);
    if (name === 'log') return first;
    if (name === 'iterate') return async (state) => (await all(operands)(state)).flatMap(listOf);

    const constants = given.map((operand) =>
      operand.type === 'Literal' ? String(operand.value) : undefined,
    );
    if (name === 'set') {
      const variable = constants[0] ?? refuse('set');
      names.push(variable);
      return async (state) => void state.host.set(variable, await second(state));
    }
    const ids = constants.map((id) => (id !== undefined && isRequest(name, id) ? id : refuse(name)));
    return isRequest(name) ? ({ host }) => host.request(name, ids, isCondition) : refuse(name);
  }

  const program = statement(parse(source));
  return { names, run: async (host) => void (await program({ host, locals: new Map(), steps: 0 })) };
}

const areEqual = (a: Result, b: Result): boolean =>
  a === undefined || b === undefined ? a === b : textOf(a) === textOf(b);

const OPERATORS = new Map<string, (a: Result, b: Result) => Result>([
  ['==', areEqual],
  ['!=', (a, b) => !areEqual(a, b)],
  ['===', (a, b) => a === b],
  ['!==', (a, b) => a !== b],
  ['<', (a, b) => Number(a) < Number(b)],
  ['<=', (a, b) => Number(a) <= Number(b)],
  ['>', (a, b) => Number(a) > Number(b)],
  ['>=', (a, b) => Number(a) >= Number(b)],
  ['+', (a = '', b = '') => (typeof a === 'number' && typeof b === 'number' ? a + b : joined([a, b]))],
]);

function parse(source: string): ESTree.Program {
  if (source.length > MAX_FLOW_LENGTH) throw new Unsupported('its flow is too long');
  try {
    return parseScript(source);
  } catch {
    throw new Unsupported('its flow is not valid JavaScript');
  }
}

function count(state: State): void {
  if (++state.steps > MAX_STEPS) throw new BoundExceeded('its flow takes too many steps');
}

function refuse(what = ''): never {
  throw new Unsupported(`its flow uses "${truncate(what, 40)}", which is not supported`);
}

function isTemplate(node: ESTree.Node | undefined): boolean {
  return node?.type === 'Identifier' && node.name === 'template';
}

function inTurn(statements: readonly Statement[]): Statement {
  return async (state) => {
    for (const statement of statements) {
      const jump = await statement(state);
      if (jump) return jump;
    }
    return undefined;
  };
}

function effect(term: Term): Statement {
  return async (state) => void (await term(state));
}

function assignment(name: string, term: Term): Term {
  return async (state) => state.locals.set(name, await term(state)).get(name);
}

/** Lists are flat and bounded, so that a loop cannot double one without end. */
function all(terms: readonly Term[]): (state: State) => Promise<Value[]> {
  return async (state) => {
    const values: Value[] = [];
    for (const term of terms) {
      values.push(...listOf((await term(state)) ?? []));
      if (values.length > MAX_STEPS) throw new BoundExceeded('its flow makes too long a list');
    }
    return values;
  };
}

function memberOf(value: Result, key: Result): Result {
  if (typeof value !== 'string' && typeof value !== 'object') return undefined;
  if (key === 'length') return value.length;
  return typeof key === 'number' ? value[key] : undefined;
}
