const WORDS =
  /^(?:|un(?:known|defined|specified|available|resolved|set)(?:host|name|device)?|no(?:ne|host|name|data|value|tavailable|tapplicable|tset|tfound)|n(?:a|an|il|ull)|empty|blank|tbd)$/;
const NO_ADDRESS = /^(?:0\.0\.0\.0|255\.255\.255\.255|\[?[0:]*::?0*\]?)$/;

/** Whether another tool wrote this where it had no host to name, as with `unknown`, `-`, `N/A` or `0.0.0.0`. */
export function isPlaceholder(text: string): boolean {
  const bare = text.trim().toLowerCase();
  // A dot is kept, since `no.ne` is a name.
  return NO_ADDRESS.test(bare) || WORDS.test(bare.replace(/[^\p{L}\p{N}.]|\.+$/gu, ''));
}
