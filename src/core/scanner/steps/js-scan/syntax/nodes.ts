import type { ESTree } from 'meriyah';

/** Names and strings are matched again at every use, so only their start is given out. */
const MAX_NAME_LENGTH = 200;
const MAX_STRING_LENGTH = 500;

export type Node = ESTree.Node;
export type Call = ESTree.CallExpression | ESTree.NewExpression;
export type FunctionNode =
  ESTree.FunctionDeclaration | ESTree.FunctionExpression | ESTree.ArrowFunctionExpression;

export function isFunction(node: Node | undefined): node is FunctionNode {
  return (
    node?.type === 'FunctionDeclaration' ||
    node?.type === 'FunctionExpression' ||
    node?.type === 'ArrowFunctionExpression'
  );
}

export function startOf(node: Node): number {
  return node.start ?? 0;
}

export function contains(outer: Node, inner: Node): boolean {
  return startOf(outer) <= startOf(inner) && startOf(inner) < (outer.end ?? 0);
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const value of Object.values(node) as unknown[]) {
    if (isNode(value)) children.push(value);
    else if (Array.isArray(value)) for (const item of value) if (isNode(item)) children.push(item);
  }
  return children;
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && 'type' in value;
}

/** Without what changes nothing about a value: `await`, `?.`, and the `(0, f)` that bundlers write. */
export function unwrapped(wrapped: Node): Node {
  for (let node = wrapped; ; ) {
    if (node.type === 'ChainExpression') node = node.expression;
    else if (node.type === 'AwaitExpression') node = node.argument;
    else if (node.type === 'SequenceExpression') node = node.expressions.at(-1) as Node;
    else if (node.type === 'AssignmentExpression' && node.operator === '=') node = node.right;
    else return node;
  }
}

export function stringOf(node: Node | undefined): string | undefined {
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0)
    return node.quasis[0]?.value.cooked?.slice(0, MAX_STRING_LENGTH);
  return node?.type === 'Literal' && typeof node.value === 'string'
    ? node.value.slice(0, MAX_STRING_LENGTH)
    : undefined;
}

export function patternOf(node: Node | undefined): string | undefined {
  return node?.type === 'Literal' && 'regex' in node
    ? node.regex.pattern.slice(0, MAX_STRING_LENGTH)
    : undefined;
}

export function keyOf(node: ESTree.MemberExpression | ESTree.Property): string | undefined {
  const key = node.type === 'Property' ? node.key : node.property;
  if (key.type === 'Literal') return String(key.value).slice(0, MAX_NAME_LENGTH);
  return !node.computed && 'name' in key && typeof key.name === 'string'
    ? key.name.slice(0, MAX_NAME_LENGTH)
    : undefined;
}

/** The last name of `a`, `a.b` or `a['b']`. */
export function nameOf(wrapped: Node | undefined): string {
  const node = wrapped && unwrapped(wrapped);
  if (node?.type === 'Identifier') return node.name.slice(0, MAX_NAME_LENGTH);
  return (node?.type === 'MemberExpression' ? keyOf(node) : undefined) ?? '';
}

/** The `a` of `a.b()`. */
export function receiverOf(call: Call): Node | undefined {
  const callee = unwrapped(call.callee);
  return callee.type === 'MemberExpression' ? unwrapped(callee.object) : undefined;
}

/** `object[key]`, for a value that destructuring reads without spelling it so. */
export function memberOf(object: Node, key: Node, computed: boolean): Node {
  return {
    type: 'MemberExpression',
    object,
    property: key,
    computed,
    start: key.start,
    end: key.end,
  } as Node;
}
