import { fold } from '../syntax/fold.js';
import { type Call, type Node, nameOf, receiverOf, startOf, stringOf } from '../syntax/nodes.js';
import type { Tree } from '../syntax/tree.js';
import { TaintSearch } from './taint.js';

const MAX_CHAIN_LENGTH = 20;
const JQUERY_INSERTS = /^(?:append|prepend|after|before|replaceWith|wrap|wrapAll|wrapInner)$/;
const LOADS_CODE = /^(?:script|iframe|embed)$/i;

export type SinkKind = 'markup' | 'code' | 'navigation';

export interface Span {
  start: number;
  end: number;
}

/** A way from a DOM source into a sink. */
export interface Flow {
  source: string;
  sink: string;
  kind: SinkKind;
  isDecoded: boolean;
  from: Span;
  to: Span;
}

interface Sink {
  name: string;
  kind: SinkKind;
  node: Node;
  values: readonly Node[];
  /** As with a URL, the value is dangerous only if the attacker controls its start. */
  needsStart?: boolean;
}

export function findFlows(tree: Tree, offset: number): Flow[] {
  const search = new TaintSearch(tree);
  const spanOf = (node: Node): Span => ({ start: offset + startOf(node), end: offset + (node.end ?? 0) });
  const flows: Flow[] = [];
  for (const { name, kind, node, values, needsStart = false } of sinksOf(tree)) {
    for (const value of values) {
      const taint = search.find(value, needsStart);
      if (!taint || (needsStart && (taint.isPrefixed || !taint.isCut))) continue;
      const { source, isDecoded } = taint;
      // The page's own address, as the action of a form or in a link.
      if (taint.isHead && !taint.isCut && !isDecoded) continue;
      flows.push({ source, sink: name, kind, isDecoded, from: spanOf(taint.node), to: spanOf(node) });
    }
  }
  return flows;
}

function* sinksOf(tree: Tree): Generator<Sink> {
  for (const node of tree.assignments) {
    const { left, right } = node;
    const name = nameOf(left);
    const sink = left.type === 'MemberExpression' ? propertySink(left.object, name, tree) : undefined;
    if (sink) yield { ...sink, node, values: [right] };
    else if (node.operator === '=' && isLocation(left, tree))
      yield { name: 'location', kind: 'navigation', needsStart: true, node, values: [right] };
  }
  for (const node of tree.objects) {
    const html = node.properties.length === 1 ? tree.propertiesOf(node)?.get('__html') : undefined;
    if (html) yield { name: 'dangerouslySetInnerHTML', kind: 'markup', node, values: [html] };
  }
  for (const node of tree.calls) {
    const sink = node.arguments.length > 0 ? callSink(node, tree) : undefined;
    if (sink) yield { values: node.arguments.slice(0, 1), ...sink, node };
  }
}

type Recognised = Omit<Sink, 'node' | 'values'> & Partial<Pick<Sink, 'values'>>;

function propertySink(element: Node, name: string, tree: Tree): Recognised | undefined {
  if (/^(?:innerHTML|outerHTML|srcdoc)$/.test(name)) return { name, kind: 'markup' };
  if (!/^(?:src|href|text|textContent)$/.test(name)) return undefined;
  if (name === 'href' && isLocation(element, tree))
    return { name: 'location.href', kind: 'navigation', needsStart: true };

  const made = tree.resolve(element);
  const isCreated = made.type === 'CallExpression' && nameOf(made.callee) === 'createElement';
  const tag = (isCreated && stringOf(made.arguments[0])?.toLowerCase()) || '';
  if (name === 'src' && LOADS_CODE.test(tag)) return { name: `${tag}.src`, kind: 'code', needsStart: true };
  return tag === 'script' && name.startsWith('text') ? { name: 'script.text', kind: 'code' } : undefined;
}

function callSink(call: Call, tree: Tree): Recognised | undefined {
  const [name, receiver, values] = [nameOf(call.callee), receiverOf(call), call.arguments];
  const first = values[0] as Node;
  if (/^(?:eval|Function|setTimeout|setInterval|write|writeln|open|assign|replace)$/.test(name)) {
    const path = tree.globalPathOf(call.callee) ?? '';
    if (path === 'Function') return { name, kind: 'code', values };
    if (/^(?:eval|setTimeout|setInterval)$/.test(path)) return { name, kind: 'code' };
    if (/^document\.write/.test(path)) return { name: path, kind: 'markup', values };
    if (/^(?:open|location\.\w+)$/.test(path)) return { name: path, kind: 'navigation', needsStart: true };
  }
  if (name === '$' || name === 'jQuery') {
    const isMarkup = first.type !== 'Literal' && fold(first, tree).some((text) => /^\s*</.test(text));
    return { name: 'jQuery()', kind: 'markup', needsStart: !isMarkup };
  }
  if (!receiver) return undefined;
  if (name === 'globalEval') return { name, kind: 'code' };
  if (name === 'insertAdjacentHTML') return { name, kind: 'markup', values: values.slice(1, 2) };
  if (/^(?:createContextualFragment|setHTMLUnsafe|bypassSecurityTrustHtml|html)$/.test(name))
    return { name: `${name}()`, kind: 'markup' };
  // The DOM has methods of the same names, which insert text.
  if (JQUERY_INSERTS.test(name) && isJquery(receiver, tree))
    return { name: `${name}()`, kind: 'markup', values };
  const attribute = name === 'setAttribute' ? (stringOf(first) ?? '') : '';
  const sink = /^on\w{3,20}$/.test(attribute)
    ? ({ name: attribute, kind: 'code' } as const)
    : propertySink(receiver, attribute, tree);
  return sink && { ...sink, values: values.slice(1, 2) };
}

function isLocation(node: Node, tree: Tree): boolean {
  const isOwnVariable = node.type === 'Identifier' && tree.variableOf(node)?.isDeclared;
  return nameOf(node) === 'location' && !isOwnVariable && tree.globalPathOf(node) === 'location';
}

function isJquery(start: Node, tree: Tree): boolean {
  let node: Node | undefined = start;
  for (let links = 0; node && links < MAX_CHAIN_LENGTH; links++) {
    if (nameOf(node).startsWith('$')) return true;
    const call = tree.resolve(node);
    if (call.type !== 'CallExpression') return false;
    if (/^(?:\$|jQuery)$/.test(nameOf(call.callee))) return true;
    node = receiverOf(call);
  }
  return false;
}
