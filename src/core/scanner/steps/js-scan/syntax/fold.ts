import { type Call, keyOf, type Node, nameOf, receiverOf, stringOf, unwrapped } from './nodes.js';
import type { Tree } from './tree.js';

const DEEPEST = 24;
const MAX_STEPS = 400;
const MAX_SPELLINGS = 40;
const MAX_TEXT_LENGTH = 2048;
const CHARACTERS_PER_EFFORT = 8;
const KEEPS_TEXT = /^(?:encodeURI|encodeURIComponent|String)$/;

/** Stands in a folded text for a part that is known only at run time, and holds its name. */
export const HOLE = /\uE000([^\uE001]*)\uE001/g;

export function holeNamed(name: string): string {
  return `\uE000${name.replace(/\W/g, '').slice(0, 40) || 'value'}\uE001`;
}

export function hasHole(text: string): boolean {
  return text.includes('\uE000');
}

/** The texts that an expression may come to, with constants, concatenation and templates worked out. */
export function fold(node: Node, tree: Tree): string[] {
  return new Folding(tree).of(node, 0);
}

/** Its text, if it can be only one and all of it is known. */
export function constantOf(node: Node | undefined, tree: Tree): string | undefined {
  const [text, ...others] = node ? fold(node, tree) : [];
  return text === undefined || others.length > 0 || hasHole(text) ? undefined : text;
}

class Folding {
  private steps = 0;

  constructor(private readonly tree: Tree) {}

  of(wrapped: Node, depth: number): string[] {
    const node = unwrapped(wrapped);
    this.tree.spend();
    const texts = depth > DEEPEST || ++this.steps > MAX_STEPS ? [] : this.known(node, depth + 1);
    const distinct = [...new Set(texts.filter((text) => text.length <= MAX_TEXT_LENGTH))];
    for (const { length } of distinct) this.tree.spend(length / CHARACTERS_PER_EFFORT);
    return distinct.length > 0 ? distinct.slice(0, MAX_SPELLINGS) : [holeNamed(nameOf(node))];
  }

  private known(node: Node, depth: number): string[] {
    switch (node.type) {
      case 'Literal':
        return /^(?:string|number|boolean)$/.test(typeof node.value) ? [String(node.value)] : [];
      case 'TemplateLiteral':
        return this.joined(
          node.quasis.flatMap(({ value }, index) => [value.cooked ?? '', node.expressions[index] ?? '']),
          depth,
        );
      case 'BinaryExpression':
        return node.operator === '+' ? this.joined([node.left, node.right], depth) : [];
      case 'ConditionalExpression':
        return this.anyOf([node.consequent, node.alternate], depth);
      case 'LogicalExpression':
        return this.anyOf(node.operator === '&&' ? [node.right] : [node.left, node.right], depth);
      case 'CallExpression':
      case 'NewExpression':
        return this.called(node, depth);
      case 'Identifier':
      case 'MemberExpression':
        return this.read(node, depth);
      default:
        return [];
    }
  }

  private read(node: Node, depth: number): string[] {
    const { tree } = this;
    if (nameOf(node) === 'origin' && tree.globalPathOf(node) === 'location.origin') return [''];
    const variable = tree.variableOf(node);
    if (!variable) {
      if (node.type !== 'MemberExpression' || keyOf(node) === undefined) return [];
      return this.anyOf(tree.membersOf(node.object, keyOf(node)), depth);
    }
    const { writes, keepsInitial } = tree.writesReaching(node);
    const passed = keepsInitial && variable.parameter ? tree.argumentsFor(variable.parameter) : [];
    const starts = writes.filter(({ appends }) => !appends).map(({ value }) => value);
    const endings = writes.filter(({ appends }) => appends).map(({ value }) => value);
    const texts = this.anyOf([...starts, ...passed], depth);
    return this.joined(endings.reverse(), depth, texts.length > 0 ? texts : [holeNamed(nameOf(node))]);
  }

  private called(call: Call, depth: number): string[] {
    const [name, receiver, [first]] = [nameOf(call.callee), receiverOf(call), call.arguments];
    if (receiver && name === 'concat') return this.joined([receiver, ...call.arguments], depth);
    if (receiver && /^(?:toString|trim)$/.test(name)) return this.of(receiver, depth);
    if (receiver?.type === 'ArrayExpression' && name === 'join') {
      const separator = stringOf(first) ?? ',';
      return this.joined(receiver.elements.flatMap((item) => [separator, item ?? '']).slice(1), depth);
    }
    if (!first) return [];
    if (name === 'URLSearchParams') {
      const pairs = [...(this.tree.propertiesOf(first) ?? [])];
      const parts = pairs.flatMap(([key, value], index) => [`${index > 0 ? '&' : ''}${key}=`, value]);
      return parts.length > 0 ? this.joined(parts, depth) : [];
    }
    if (name === 'URL') {
      const base = call.arguments[1] ? (this.of(call.arguments[1], depth)[0] ?? '') : '';
      const origin = /^https?:\/\/[^/]+/.exec(base)?.[0] ?? '';
      return this.of(first, depth).map((text) => (/^\/(?!\/)/.test(text) ? origin + text : text));
    }
    return KEEPS_TEXT.test(name) ? this.of(first, depth) : [];
  }

  /** Where some of the choices are known, the wholly unknown ones add nothing. */
  private anyOf(nodes: readonly Node[], depth: number): string[] {
    const texts = nodes.flatMap((node) => this.of(node, depth));
    return texts.filter((text) => !hasHole(text) || text.replace(HOLE, '') !== '');
  }

  private joined(parts: readonly (Node | string)[], depth: number, starts = ['']): string[] {
    let texts = starts;
    for (const part of parts) {
      const endings = typeof part === 'string' ? [part] : this.of(part, depth);
      this.tree.spend(texts.length * endings.length);
      texts = texts.flatMap((text) => endings.map((ending) => text + ending)).slice(0, MAX_SPELLINGS);
    }
    return texts;
  }
}
