import {
  contains,
  keyOf,
  type Node,
  nameOf,
  patternOf,
  receiverOf,
  startOf,
  stringOf,
  unwrapped,
} from '../syntax/nodes.js';
import type { Condition } from '../syntax/outline.js';
import { append, type Variable } from '../syntax/scope.js';
import type { Tree } from '../syntax/tree.js';

const LOOKS_UP =
  /^(?:includes|indexOf|has|hasOwn|hasOwnProperty|inArray|is[A-Z]\w*)$|valid|allow|safe|trust/i;
const FIXES_START = /^(?:startsWith|indexOf|charAt|test|match)$/;

interface Validation {
  /** The members between the variable and the value that is checked. */
  path: string;
  holds(read: Node, isForUrl: boolean): boolean;
}

/** The conditions that check a value before it is used: an allow-list, a whole-string pattern, a validator. */
export class Validations {
  private readonly byVariable = new Map<Variable, Validation[]>();

  constructor(private readonly tree: Tree) {
    for (const condition of tree.conditions) this.note(condition);
  }

  protects(read: Node, isForUrl: boolean): boolean {
    const { variable, path } = this.rootOf(read);
    const validations = (variable && this.byVariable.get(variable)) ?? [];
    this.tree.spend(validations.length / 16);
    return validations.some((validation) => validation.path === path && validation.holds(read, isForUrl));
  }

  private note({ test, decides }: Condition): void {
    const afterwards = (checked: Node) => (read: Node) =>
      startOf(read) >= (test.end ?? 0) && this.isInSameFunction(checked, read);

    if (test.type === 'BinaryExpression') {
      const [value, other] =
        stringOf(test.left) === undefined ? [test.left, test.right] : [test.right, test.left];
      if (test.operator === 'in') this.add(test.left, afterwards(test.left));
      if (!/^[=!]==?$/.test(test.operator)) return;
      const branch = 'consequent' in decides ? (decides.consequent as Node) : decides;
      if (test.operator[0] === '=' && stringOf(other)) this.add(value, (read) => contains(branch, read));
      for (const side of [value, other]) {
        if (side.type === 'MemberExpression' && /^(?:origin|host|hostname|protocol|0)$/.test(nameOf(side)))
          this.add(side.object, (read, isForUrl) => isForUrl && afterwards(side.object)(read));
      }
      return;
    }

    const [name, receiver, [first]] = [nameOf(test.callee), receiverOf(test), test.arguments];
    const [value, operand] = name === 'test' ? [first, receiver] : [receiver, first];
    const pattern = operand && FIXES_START.test(name) ? patternOf(this.tree.resolve(operand)) : undefined;
    if (value && pattern !== undefined && /^\^.*\$$/.test(pattern) && !/(?<!\\)\.[*+]/.test(pattern)) {
      this.add(value, afterwards(value));
    } else if (value && FIXES_START.test(name) && !/^\^?#|=/.test(pattern ?? stringOf(operand) ?? '')) {
      this.add(value, (read, isForUrl) => isForUrl && afterwards(value)(read));
    }
    if (LOOKS_UP.test(name)) for (const argument of test.arguments) this.add(argument, afterwards(argument));
  }

  private isInSameFunction(checked: Node, read: Node): boolean {
    const owner = this.tree.ownerOf(checked);
    return !owner || contains(owner, read);
  }

  private add(checked: Node, holds: Validation['holds']): void {
    const { variable, path } = this.rootOf(checked);
    if (variable) append(this.byVariable, variable, { path, holds });
  }

  private rootOf(wrapped: Node): { variable: Variable | undefined; path: string } {
    let path = '';
    let node = unwrapped(wrapped);
    for (; node.type === 'MemberExpression' && !this.tree.variableOf(node); node = unwrapped(node.object)) {
      this.tree.spend();
      path += `.${keyOf(node)}`;
    }
    return { variable: this.tree.variableOf(node), path };
  }
}
