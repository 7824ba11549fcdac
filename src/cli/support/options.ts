/** Flags as commander gives them, by their camelCase names. Each command validates what it uses. */
export type Flags = Record<string, unknown> & { project?: string; config?: string; format?: string };

export function textsOf(flag: unknown): string[] | undefined {
  return Array.isArray(flag) ? flag.map(String) : undefined;
}

export function textOf(flag: unknown): string | undefined {
  return typeof flag === 'string' ? flag : undefined;
}

/** The values of a flag that may be repeated, or list them with commas. */
export function itemsOf(flag: unknown): string[] | undefined {
  return textsOf(flag)
    ?.flatMap((text) => text.split(','))
    .map((item) => item.trim())
    .filter(Boolean);
}

/** `False-Positive` and `false positive` are `false_positive`. */
export function wordOf(flag: unknown): string | undefined {
  return textOf(flag)?.trim().toLowerCase().replace(/[ -]/g, '_');
}

/** Text that is no number stays text, for its schema to refuse. */
export function numberOf(flag: unknown): unknown {
  return typeof flag === 'string' && /^\s*\d+(?:\.\d+)?\s*$/.test(flag) ? Number(flag) : flag;
}
