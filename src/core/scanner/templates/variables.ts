import { destinationOf } from '../../platform/net/host.js';

const NAMES = ['BaseURL', 'RootURL', 'Hostname', 'Host', 'Port', 'Scheme'] as const;
const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

type Name = (typeof NAMES)[number];
export type Variables = Readonly<Record<Name, string>>;

function isKnown(name: string): name is Name {
  return NAMES.some((known) => known === name);
}

export function variablesOf(folder: URL): Variables {
  return {
    BaseURL: folder.origin + folder.pathname.replace(/\/$/, ''),
    RootURL: folder.origin,
    Hostname: folder.host,
    Host: folder.hostname,
    Port: String(destinationOf(folder).port),
    Scheme: folder.protocol.slice(0, -1),
  };
}

export function unknownVariableIn(text: string): string | undefined {
  return [...text.matchAll(PLACEHOLDER)].find(([, name = '']) => !isKnown(name))?.[0];
}

/** Expands in one pass, so a variable's value is never expanded again. */
export function expand(text: string, variables: Variables): string {
  return text.replace(PLACEHOLDER, (whole, name: string) => (isKnown(name) ? variables[name] : whole));
}
