/** Flags as commander gives them, by their camelCase names. Each command validates what it uses. */
export type Flags = Record<string, unknown> & { project?: string; config?: string; format?: string };

export function textsOf(flag: unknown): string[] | undefined {
  return Array.isArray(flag) ? flag.map(String) : undefined;
}

export function textOf(flag: unknown): string | undefined {
  return typeof flag === 'string' ? flag : undefined;
}
