import type { FunctionNode, Node } from './nodes.js';
import { UnparsedError } from './parse.js';

const MAX_SCOPE_DEPTH = 150;

/** One way in which a variable, or a member of it, gets a value. */
export interface Assignment {
  value: Node;
  /** From where on it holds. */
  at: number;
  /** The branch, loop or function that it is in. Within that, it hides the writes before it. */
  region: Node;
  owner: Node;
  /** As with `+=`: the value before it is still there. */
  appends: boolean;
}

export class Variable {
  readonly writes: Assignment[] = [];
  /** By name; under `undefined`, those whose name is computed. */
  members: Map<string | undefined, Node[]> | undefined;
  parameter: { of: FunctionNode; index: number } | undefined;

  constructor(readonly isDeclared: boolean) {}

  setMember(key: string | undefined, value: Node): void {
    this.members ??= new Map();
    append(this.members, key, value);
  }
}

export class LexicalScope {
  private variables: Map<string, Variable> | undefined;
  private readonly depth: number;

  /** @param owner The function or program that it belongs to. */
  constructor(
    readonly owner: Node,
    private readonly parent?: LexicalScope,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    if (this.depth > MAX_SCOPE_DEPTH) throw new UnparsedError('it is nested too deeply');
  }

  /** Where a `var` declared here lives. */
  get hoisted(): LexicalScope {
    return this.parent?.owner === this.owner ? this.parent.hoisted : this;
  }

  declare(name: string): Variable {
    return this.variables?.get(name) ?? this.add(name, true);
  }

  /** A name that nothing declares is a global. */
  lookUp(name: string): Variable {
    return this.variables?.get(name) ?? this.parent?.lookUp(name) ?? this.add(name, false);
  }

  private add(name: string, isDeclared: boolean): Variable {
    const variable = new Variable(isDeclared);
    this.variables ??= new Map();
    this.variables.set(name, variable);
    return variable;
  }
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
