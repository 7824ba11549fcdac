/** The path to go on to, if it is one of the dashboard's own. A link must not lead a signed-in user elsewhere. */
export function safePath(path: unknown): string | undefined {
  const isOwn = typeof path === 'string' && /^\/(?!\/)[^\\\s]*$/.test(path);
  return isOwn && !/^\/auth\b|\/(?:\.|%2e)/i.test(path) ? path : undefined;
}
