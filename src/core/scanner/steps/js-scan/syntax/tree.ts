import type { ESTree } from 'meriyah';
import {
  type Call,
  contains,
  type FunctionNode,
  isFunction,
  keyOf,
  type Node,
  nameOf,
  receiverOf,
  startOf,
  unwrapped,
} from './nodes.js';
import { GLOBAL_OBJECTS, Outline } from './outline.js';
import { UnparsedError } from './parse.js';
import { type Assignment, append } from './scope.js';

const MAX_VALUES = 40;
const MAX_ALIAS_DEPTH = 8;
const MIN_EFFORT = 50_000;
const EFFORT_PER_CHARACTER = 4;
const MAX_EFFORT = 5_000_000;

/** A parsed script, which answers what an expression may stand for. */
export class Tree extends Outline {
  private readonly argumentLists = new Map<Node, Node[][]>();
  private effortLeft: number;

  constructor(program: ESTree.Program) {
    super(program);
    this.effortLeft = Math.min(MAX_EFFORT, MIN_EFFORT + EFFORT_PER_CHARACTER * (program.end ?? 0));
    for (const call of this.calls) this.noteArguments(call);
  }

  /** Every search draws on this budget, so that no script can make one endless. */
  spend(effort = 1): void {
    this.effortLeft -= effort;
    if (this.effortLeft < 0) throw new UnparsedError('its values are too entangled to follow');
  }

  /** The writes that may be in force where a variable is read, the latest first. */
  writesReaching(read: Node): { writes: Assignment[]; keepsInitial: boolean } {
    const all = this.variableOf(read)?.writes ?? [];
    const owner = this.ownerOf(read);
    const writes: Assignment[] = [];
    this.spend(1 + all.length / 16);
    for (let index = all.length - 1; index >= 0 && writes.length < MAX_VALUES; index--) {
      const write = all[index] as Assignment;
      const isBefore = write.at <= startOf(read);
      if (isBefore || write.owner !== owner) writes.push(write);
      if (isBefore && !write.appends && contains(write.region, read)) return { writes, keepsInitial: false };
    }
    return { writes, keepsInitial: true };
  }

  /** What the script's own calls pass for a parameter. */
  argumentsFor({ of, index }: { of: FunctionNode; index: number }): Node[] {
    return (this.argumentLists.get(of) ?? []).slice(0, MAX_VALUES).flatMap((list) => list[index] ?? []);
  }

  /** Follows variables and members to the one expression behind them, as far as there is only one. */
  resolve(wrapped: Node, depth = 0): Node {
    const node = unwrapped(wrapped);
    if (depth > MAX_ALIAS_DEPTH) return node;
    const values = this.valuesOf(node, depth + 1);
    return values.length === 1 ? this.resolve(values[0] as Node, depth + 1) : node;
  }

  /** What may have been put in `object.key`. Without a key, in any member whose name is computed. */
  membersOf(object: Node, key: string | undefined, depth = 0): Node[] {
    const assigned = this.variableOf(unwrapped(object))?.members?.get(key)?.slice(0, MAX_VALUES) ?? [];
    const literal = key === undefined ? undefined : this.propertiesOf(object, depth)?.get(key);
    return literal ? [...assigned, literal] : assigned;
  }

  /** The properties of the object literal that an expression stands for. */
  propertiesOf(node: Node | undefined, depth = 0): Map<string, Node> | undefined {
    const object = node && depth <= MAX_ALIAS_DEPTH ? this.resolve(node, depth + 1) : undefined;
    if (object?.type !== 'ObjectExpression') return undefined;
    this.spend(object.properties.length / 8);
    const properties = new Map<string, Node>();
    for (const part of object.properties) {
      if (part.type === 'SpreadElement') {
        for (const [key, value] of this.propertiesOf(part.argument, depth + 2) ?? [])
          properties.set(key, value);
      } else if (part.type === 'Property') {
        const key = keyOf(part);
        if (key !== undefined) properties.set(key, part.value);
      }
    }
    return properties;
  }

  /** `location.hash` for `window.document.location.hash` and its aliases; nothing for what the script defines. */
  globalPathOf(wrapped: Node, depth = 0): string | undefined {
    const node = this.resolve(wrapped);
    if (node.type === 'Identifier') {
      const variable = this.variableOf(node);
      if (!variable?.isDeclared) return GLOBAL_OBJECTS.has(node.name) ? 'window' : node.name;
      // As in (function (w, d) { ... })(window, document).
      const passed =
        variable.parameter && depth < MAX_ALIAS_DEPTH ? this.argumentsFor(variable.parameter) : [];
      const path = passed.length === 1 ? this.globalPathOf(passed[0] as Node, depth + 1) : undefined;
      return path === 'window' || path === 'document' ? path : undefined;
    }
    if (node.type !== 'MemberExpression' || depth > MAX_ALIAS_DEPTH) return undefined;
    const [parent, key] = [this.globalPathOf(node.object, depth + 1), keyOf(node)];
    if (parent === undefined || key === undefined) return undefined;
    if (key === 'location' && /^(?:document|top|parent)$/.test(parent)) return key;
    return parent === 'window' && key !== 'name' ? key : `${parent}.${key}`;
  }

  private valuesOf(node: Node, depth: number): Node[] {
    this.spend();
    const variable = this.variableOf(node);
    if (!variable) return node.type === 'MemberExpression' ? this.knownMembersOf(node, depth) : [];
    // Assigning to the browser's `location` navigates, and does not replace the object.
    if (!variable.isDeclared && nameOf(node) === 'location') return [];
    const { writes, keepsInitial } = this.writesReaching(node);
    const isUnsure = (keepsInitial && variable.parameter) || writes.some(({ appends }) => appends);
    return isUnsure ? [] : writes.map(({ value }) => value);
  }

  private knownMembersOf(node: ESTree.MemberExpression, depth: number): Node[] {
    const key = keyOf(node);
    return key === undefined ? [] : this.membersOf(node.object, key, depth);
  }

  private noteArguments(call: Call): void {
    const callee = this.resolve(call.callee);
    if (isFunction(callee)) append(this.argumentLists, callee, call.arguments);
    const [callback] = call.arguments;
    const list = /^(?:forEach|map)$/.test(nameOf(call.callee)) ? receiverOf(call) : undefined;
    if (list && isFunction(callback)) append(this.argumentLists, callback, [list]);
  }
}
