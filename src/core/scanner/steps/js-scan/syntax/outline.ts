import type { ESTree } from 'meriyah';
import { type Call, childrenOf, type FunctionNode, isFunction, keyOf, memberOf, type Node } from './nodes.js';
import { append, LexicalScope, type Variable } from './scope.js';

const BLOCKS = new Set(['BlockStatement', 'ForStatement', 'ForInStatement', 'ForOfStatement', 'CatchClause']);
export const GLOBAL_OBJECTS = new Set(['window', 'self', 'globalThis']);

interface Position {
  node: Node;
  scope: LexicalScope;
  region: Node;
  /** The `if`, `?:` or `&&` whose condition the node is part of. */
  decides: Node | undefined;
}

export interface Condition {
  test: Call | ESTree.BinaryExpression;
  decides: Node;
}

/** One walk over a program, without recursion: its variables, and the nodes that the finders start from. */
export class Outline {
  readonly calls: Call[] = [];
  readonly assignments: ESTree.AssignmentExpression[] = [];
  readonly objects: ESTree.ObjectExpression[] = [];
  readonly conditions: Condition[] = [];
  readonly returns = new Map<Node, Node[]>();
  /** Functions that look at a member named `origin` or `source`. */
  readonly readsOrigin = new Set<Node>();
  readonly globals: LexicalScope;
  private readonly scopes = new Map<Node, LexicalScope>();
  /** A name can be used before it is declared, so writes are tied to variables after the walk. */
  private readonly pendingWrites: (() => void)[] = [];

  constructor(program: ESTree.Program) {
    this.globals = new LexicalScope(program);
    const waiting: Position[] = [{ node: program, scope: this.globals, region: program, decides: undefined }];
    for (let position = waiting.pop(); position; position = waiting.pop()) {
      const { node, region, decides } = position;
      const scope = this.visit(position);
      for (const child of childrenOf(node).reverse()) {
        if (isLabel(child, node)) continue;
        const inherited = isFunction(node) ? undefined : decides;
        waiting.push({
          node: child,
          scope,
          region: isFunction(node) ? node : isBranch(child, node) ? child : region,
          decides: isTest(child, node) ? (inherited ?? node) : inherited,
        });
      }
    }
    for (const write of this.pendingWrites.splice(0)) write();
  }

  /** The variable that `a` or `window.a` names. All members of `this` count as those of one object. */
  variableOf(node: Node): Variable | undefined {
    if (node.type === 'ThisExpression') return this.globals.lookUp('this');
    if (node.type === 'Identifier') return this.scopes.get(node)?.lookUp(node.name);
    if (node.type !== 'MemberExpression' || node.object.type !== 'Identifier') return undefined;
    const key = GLOBAL_OBJECTS.has(node.object.name) ? keyOf(node) : undefined;
    return key === undefined || this.variableOf(node.object)?.writes.length
      ? undefined
      : this.globals.lookUp(key);
  }

  ownerOf(node: Node): Node | undefined {
    return this.scopes.get(node.type === 'MemberExpression' ? node.object : node)?.owner;
  }

  /** Gives the scope of the node's children. */
  private visit(position: Position): LexicalScope {
    const { node, scope, decides } = position;
    if (isFunction(node)) return this.enterFunction(node, position);
    if (decides && (node.type === 'CallExpression' || node.type === 'BinaryExpression'))
      this.conditions.push({ test: node, decides });

    if (node.type === 'Identifier' || node.type === 'ThisExpression') this.scopes.set(node, scope);
    else if (node.type === 'CallExpression' || node.type === 'NewExpression') this.calls.push(node);
    else if (node.type === 'ObjectExpression') this.objects.push(node);
    else if (node.type === 'ReturnStatement' && node.argument)
      append(this.returns, scope.owner, node.argument);
    else if (node.type === 'ImportDeclaration')
      for (const { local } of node.specifiers) scope.declare(local.name);
    else if (node.type === 'VariableDeclaration') this.declareAll(node, position);
    else if (node.type === 'AssignmentExpression') {
      this.assignments.push(node);
      this.assign(node.left, node.right, position, node.operator !== '=');
    } else if (node.type === 'MemberExpression' || node.type === 'Property') {
      if (/^(?:origin|source)$/.test(keyOf(node) ?? '')) this.readsOrigin.add(scope.owner);
    }
    if (!BLOCKS.has(node.type)) return scope;

    const inner = new LexicalScope(scope.owner, scope);
    if (node.type === 'CatchClause' && node.param) declare(node.param, inner);
    if (node.type === 'ForOfStatement' && node.left.type === 'VariableDeclaration') {
      const item = node.left.declarations[0]?.id;
      if (item) this.assign(item, node.right, { ...position, node: node.right }, false);
    }
    return inner;
  }

  private enterFunction(node: FunctionNode, position: Position): LexicalScope {
    const inner = new LexicalScope(node, position.scope);
    if (node.type !== 'ArrowFunctionExpression' && node.id) {
      const home = node.type === 'FunctionDeclaration' ? position.scope.hoisted : inner;
      const write = { value: node, at: -1, region: home.owner, owner: home.owner, appends: false };
      home.declare(node.id.name).writes.unshift(write);
    }
    node.params.forEach((parameter, index) => {
      declare(parameter, inner);
      const name = parameter.type === 'AssignmentPattern' ? parameter.left : parameter;
      if (name.type === 'Identifier') inner.declare(name.name).parameter = { of: node, index };
    });
    if (node.body && node.body.type !== 'BlockStatement') append(this.returns, node, node.body);
    return inner;
  }

  private declareAll({ kind, declarations }: ESTree.VariableDeclaration, position: Position): void {
    for (const declarator of declarations) {
      declare(declarator.id, kind === 'var' ? position.scope.hoisted : position.scope);
      if (declarator.init)
        this.assign(declarator.id, declarator.init, { ...position, node: declarator }, false);
    }
  }

  private assign(pattern: Node, whole: Node, { node, scope, region }: Position, appends: boolean): void {
    this.pendingWrites.push(() => {
      for (const [target, value] of targetsOf(pattern, whole)) {
        const variable = this.variableOf(target);
        if (variable) variable.writes.push({ value, at: node.end ?? 0, region, owner: scope.owner, appends });
        else if (target.type === 'MemberExpression')
          this.variableOf(target.object)?.setMember(keyOf(target), value);
      }
    });
  }
}

function declare(pattern: Node, scope: LexicalScope): void {
  for (const [target] of targetsOf(pattern, pattern))
    if (target.type === 'Identifier') scope.declare(target.name);
}

/** What a pattern assigns to, each with its part of the value. An array's items count as the array. */
function targetsOf(pattern: Node, value: Node): [target: Node, value: Node][] {
  if (pattern.type === 'AssignmentPattern') return targetsOf(pattern.left, value);
  if (pattern.type === 'RestElement') return targetsOf(pattern.argument, value);
  if (pattern.type === 'ArrayPattern') {
    return pattern.elements.flatMap((item, index) =>
      item
        ? targetsOf(item, memberOf(value, { type: 'Literal', value: index, start: item.start }, true))
        : [],
    );
  }
  if (pattern.type !== 'ObjectPattern') return [[pattern, value]];
  return pattern.properties.flatMap((part) =>
    part.type === 'Property'
      ? targetsOf(part.value, memberOf(value, part.key, part.computed))
      : targetsOf(part, value),
  );
}

/** The `b` of `a.b`, which is no variable. */
function isLabel(child: Node, parent: Node): boolean {
  return parent.type === 'MemberExpression' && !parent.computed && child === parent.property;
}

function isTest(child: Node, parent: Node): boolean {
  if (parent.type === 'LogicalExpression') return child === parent.left;
  return (parent.type === 'IfStatement' || parent.type === 'ConditionalExpression') && child === parent.test;
}

/** Whether the child may be passed over when its parent runs. */
function isBranch(child: Node, parent: Node): boolean {
  if (/^(?:IfStatement|ConditionalExpression|LogicalExpression)$/.test(parent.type))
    return !isTest(child, parent);
  if (child.type === 'SwitchCase' || child.type === 'CatchClause') return true;
  return /^(?:For|While)/.test(parent.type) && 'body' in parent && child === parent.body;
}
