import { type Context, createContext, use } from 'react';

/** A context without a default, and the hook that reads it. */
export function requiredContext<Value>(name: string): [Context<Value | undefined>, () => Value] {
  const context = createContext<Value | undefined>(undefined);
  function useValue(): Value {
    const value = use(context);
    if (value === undefined) throw new Error(`${name} is not provided here`);
    return value;
  }
  return [context, useValue];
}
