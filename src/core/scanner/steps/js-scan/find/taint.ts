import type { ESTree } from 'meriyah';
import {
  type Call,
  contains,
  isFunction,
  keyOf,
  type Node,
  nameOf,
  patternOf,
  receiverOf,
  stringOf,
  unwrapped,
} from '../syntax/nodes.js';
import type { Tree } from '../syntax/tree.js';
import { Validations } from './validations.js';

const MAX_DEPTH = 60;
const MAX_STEPS = 1500;
const URL_SOURCE = /^(?:location(?:\.(?:hash|search|href))?|document\.(?:URL|documentURI|baseURI|referrer))$/;
const SOURCE_NAME = /^(?:location|hash|search|href|URL|documentURI|baseURI|referrer|name)$/;
const DECODERS = /^(?:decodeURI|decodeURIComponent|unescape|atob)$/;
const KEEPING_METHODS =
  /^(?:toString|trim\w*|to(?:Lower|Upper)Case|normalize|split|join|filter|shift|reverse)$/;
const CUTTING_METHODS = /^(?:slice|substring|substr|pop|at)$/;
/** A pattern that names markup characters, or everything but some, is there to clean a value. */
const CLEANS = /[<>"']|\[\^|\\[WD]|\\(?:x|u00)3c|javascript/i;
const CAPTURES_ANYTHING = /\.[*+]|\[\^(?![^\]]*<)|\\S/;

/** A value that whoever links to the page, or sends it a message, can choose. */
export interface Taint {
  source: string;
  node: Node;
  /** Browsers percent-encode `<` and `"` in a URL, so markup arrives whole only once it is decoded. */
  isDecoded: boolean;
  /** The fixed start of the source, such as `#` or the page's own origin, has been taken off. */
  isCut: boolean;
  /** Its end, where the query and the fragment are, has been taken off. */
  isHead?: boolean;
  /** The script has put text of its own in front. */
  isPrefixed: boolean;
}

/** The arguments of the calls that the search has entered, by function. */
type Frames = ReadonlyMap<Node, readonly Node[]>;

/** Searches backwards from a value to a source. A function that it cannot see into ends the search. */
export class TaintSearch {
  private readonly validations: Validations;
  private readonly messageHandlers = new Set<Node>();
  private readonly open = new Set<Node>();
  private steps = 0;
  private isForUrl = false;

  constructor(private readonly tree: Tree) {
    this.validations = new Validations(tree);
    for (const call of tree.calls) {
      const [type, handler] = call.arguments;
      if (handler && stringOf(type) === 'message' && tree.globalPathOf(call.callee) === 'addEventListener')
        this.noteHandler(handler);
    }
    for (const { left, right } of tree.assignments) {
      const isOnWindow = left.type === 'MemberExpression' && tree.globalPathOf(left.object) === 'window';
      if (isOnWindow && nameOf(left) === 'onmessage') this.noteHandler(right);
    }
  }

  find(value: Node, isForUrl: boolean): Taint | undefined {
    this.steps = 0;
    this.isForUrl = isForUrl;
    return this.of(value, new Map());
  }

  private noteHandler(handler: Node): void {
    const resolved = this.tree.resolve(handler);
    if (!this.tree.readsOrigin.has(resolved)) this.messageHandlers.add(resolved);
  }

  private of(wrapped: Node | undefined, frames: Frames): Taint | undefined {
    const node = wrapped && unwrapped(wrapped);
    if (!node || this.open.has(node) || this.open.size > MAX_DEPTH || ++this.steps > MAX_STEPS)
      return undefined;
    this.tree.spend();
    this.open.add(node);
    const taint = this.sourceAt(node) ?? this.through(node, frames);
    this.open.delete(node);
    return taint;
  }

  private sourceAt(node: Node): Taint | undefined {
    const name = nameOf(node);
    const whole = { node, isDecoded: true, isCut: true, isPrefixed: false };
    if (name === 'data' && node.type === 'MemberExpression') {
      const parameter = this.tree.variableOf(node.object)?.parameter;
      if (parameter?.index === 0 && this.messageHandlers.has(parameter.of))
        return { ...whole, source: 'message data' };
    }
    const source = SOURCE_NAME.test(name) ? (this.tree.globalPathOf(node) ?? '') : '';
    if (source === 'window.name') return { ...whole, source };
    if (!URL_SOURCE.test(source) || this.validations.protects(node, this.isForUrl)) return undefined;
    return { ...whole, source, isDecoded: false, isCut: false };
  }

  private through(node: Node, frames: Frames): Taint | undefined {
    switch (node.type) {
      case 'Identifier':
        return this.ofVariable(node, frames);
      case 'MemberExpression':
        return this.tree.variableOf(node) ? this.ofVariable(node, frames) : this.ofMember(node, frames);
      case 'BinaryExpression':
        return node.operator === '+' ? this.ofJoined(operandsOf(node), frames) : undefined;
      case 'TemplateLiteral': {
        const taint = this.ofJoined(node.expressions, frames);
        return node.quasis[0]?.value.raw ? changed(taint, { isPrefixed: true }) : taint;
      }
      case 'ConditionalExpression':
        return this.ofAny([node.consequent, node.alternate], frames);
      case 'LogicalExpression':
        return this.ofAny(node.operator === '&&' ? [node.right] : [node.left, node.right], frames);
      case 'CallExpression':
      case 'NewExpression':
        return this.ofCall(node, frames);
      default:
        return undefined;
    }
  }

  private ofAny(nodes: readonly Node[], frames: Frames): Taint | undefined {
    for (const node of nodes) {
      const taint = this.of(node, frames);
      if (taint) return taint;
    }
    return undefined;
  }

  private ofJoined(parts: readonly Node[], frames: Frames): Taint | undefined {
    const [first, ...rest] = parts.filter((part) => stringOf(part) !== '');
    return this.of(first, frames) ?? changed(this.ofAny(rest, frames), { isPrefixed: true });
  }

  private ofVariable(read: Node, frames: Frames): Taint | undefined {
    if (this.validations.protects(read, this.isForUrl)) return undefined;
    const { writes, keepsInitial } = this.tree.writesReaching(read);
    for (const { value, appends } of writes) {
      const taint = this.of(value, frames);
      if (taint) return appends ? changed(taint, { isPrefixed: true }) : taint;
    }
    const parameter = keepsInitial ? this.tree.variableOf(read)?.parameter : undefined;
    if (!parameter) return undefined;
    const entered = frames.get(parameter.of);
    return entered
      ? this.of(entered[parameter.index], frames)
      : this.ofAny(this.tree.argumentsFor(parameter), frames);
  }

  private ofMember(node: ESTree.MemberExpression, frames: Frames): Taint | undefined {
    const { tree } = this;
    const key = keyOf(node);
    if (key === 'length' || this.validations.protects(node, this.isForUrl)) return undefined;
    const stored = tree.membersOf(node.object, key);
    // `this` stands for every object of the script, so only what the same function stored counts.
    const owner = node.object.type === 'ThisExpression' ? tree.ownerOf(node.object) : undefined;
    const own = owner ? stored.filter((value) => contains(owner, value)) : stored;
    const computed = key === undefined || owner ? [] : tree.membersOf(node.object, undefined);
    const taint = this.ofAny([...own, ...computed], frames);
    if (taint) return taint;

    const whole = this.of(node.object, frames);
    if (!whole || key === '0') return changed(whole, { isHead: true });
    if (key === undefined || /^\d+$/.test(key)) return changed(whole, { isCut: true });
    // Of a URL, the other members are the site's own. Those of a message or of parsed data are all foreign.
    return whole.isCut || /^(?:hash|search|searchParams|href)$/.test(key) ? whole : undefined;
  }

  private ofCall(call: Call, frames: Frames): Taint | undefined {
    const callee = this.tree.resolve(call.callee);
    if (isFunction(callee)) {
      const inner = new Map(frames).set(callee, call.arguments);
      const results = this.tree.returns.get(callee) ?? [];
      const tables = results.flatMap((result) => this.tree.membersOf(result, undefined));
      return this.ofAny([...results, ...tables], inner);
    }
    const [name, receiver, [first]] = [nameOf(callee), receiverOf(call), call.arguments];
    if (DECODERS.test(name)) return changed(this.of(first, frames), { isDecoded: true });
    if (name === 'String' || name === 'URL' || name === 'URLSearchParams') return this.of(first, frames);
    if (name === 'fromEntries' || (name === 'parse' && nameOf(receiver) === 'JSON'))
      return changed(this.of(first, frames), { isDecoded: true, isCut: true });
    return receiver && this.ofMethod(name, receiver, call.arguments, frames);
  }

  private ofMethod(name: string, receiver: Node, given: readonly Node[], frames: Frames): Taint | undefined {
    const [first, second] = given;
    if (name === 'concat') return this.ofJoined([receiver, ...given], frames);
    if (name === 'join' && receiver.type === 'ArrayExpression')
      return this.ofJoined(
        receiver.elements.flatMap((item) => item ?? []),
        frames,
      );
    if (KEEPING_METHODS.test(name)) return this.of(receiver, frames);
    if (name === 'get' || name === 'getAll')
      return changed(this.of(receiver, frames), { isDecoded: true, isCut: true });
    if (CUTTING_METHODS.test(name)) {
      const keepsStart = first?.type === 'Literal' && first.value === 0;
      return changed(
        this.of(receiver, frames),
        keepsStart ? { isHead: second !== undefined } : { isCut: true },
      );
    }
    if (!first) return undefined;
    if (name === 'match' || name === 'exec') {
      const [text, pattern] = name === 'match' ? [receiver, first] : [first, receiver];
      const written = patternOf(this.tree.resolve(pattern));
      return written === undefined || CAPTURES_ANYTHING.test(written) ? this.of(text, frames) : undefined;
    }
    if (name !== 'replace' && name !== 'replaceAll') return undefined;
    const resolved = this.tree.resolve(first);
    const pattern = patternOf(resolved) ?? stringOf(resolved);
    const inserted = changed(this.of(second, frames), { isPrefixed: true });
    if (inserted || pattern === undefined || CLEANS.test(pattern)) return inserted;
    const taint = this.of(receiver, frames);
    const dropsMark = /^\^?\\?\[?[#?][^.]{0,20}$/.test(pattern) && /hash|search/.test(taint?.source ?? '');
    return changed(taint, dropsMark ? { isCut: true } : {});
  }
}

function changed(taint: Taint | undefined, changes: Partial<Taint>): Taint | undefined {
  return taint && { ...taint, ...changes };
}

/** The parts of `a + b + c`, which may be too many to recurse over. */
function operandsOf(sum: Node): Node[] {
  const operands: Node[] = [];
  let node = sum;
  for (; node.type === 'BinaryExpression' && node.operator === '+'; node = node.left)
    operands.push(node.right);
  return [...operands, node].reverse();
}
