const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
  ['"', '"'],
  ["'", "'"],
  ['/*', '*/'],
]);

/** What would close the strings, comments and brackets that are open at the end of this CSS, innermost first. */
export function closersOf(css: string): string {
  const open: string[] = [];
  for (const [token] of css.matchAll(/\\.|\/\*|\*\/|[()[\]{}"'\n]/gs)) {
    const awaited = open.at(-1) ?? '';
    const isInString = awaited === '"' || awaited === "'";
    const closer = CLOSERS.get(token);
    if (token === awaited || (isInString && token === '\n')) open.pop();
    else if (closer && !isInString && awaited !== '*/') open.push(closer);
  }
  return open.reverse().join('');
}

/** Whether the pattern matches outside all strings, comments and blocks. */
export function standsAlone(css: string, pattern: RegExp): boolean {
  const at = css.search(pattern);
  return at >= 0 && closersOf(css.slice(0, at)) === '';
}
