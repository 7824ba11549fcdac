import { shown } from '../document.js';
import type { Element } from './binary-xml.js';
import type { ResourceValue } from './chunks.js';
import type { Resources } from './resources.js';

/** Reads attributes through their references. Null is one that is not set. */
export class Attributes {
  /** Those whose value lies in a resource that the file does not hold. */
  readonly unresolved = new Set<string>();

  constructor(private readonly resources: Resources | undefined) {}

  value(element: Element | undefined, name: string): ResourceValue {
    const given = element?.attributes.get(name);
    const value = typeof given === 'object' ? this.resources?.resolve(given) : given;
    if (given !== undefined && value === undefined) this.unresolved.add(name);
    return value;
  }

  flag(element: Element | undefined, name: string): boolean | null {
    const value = this.value(element, name);
    if (value === undefined) return null;
    return typeof value === 'string' ? /^(?:true|1)$/i.test(value) : Boolean(value);
  }

  text(element: Element | undefined, name: string): string | null {
    const value = this.value(element, name);
    return value === undefined || value === '' ? null : shown(String(value));
  }
}
