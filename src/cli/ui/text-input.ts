import type { Key } from 'ink';

export interface TextInput {
  text: string;
  cursor: number;
}

/** One line after a key press. Pasted text arrives in one piece, and may end in its own Enter. */
export function editLine(
  { text, cursor }: TextInput,
  input: string,
  key: Partial<Key>,
): TextInput & { isEntered: boolean } {
  const typed = input.replace(/[\r\n]+$/, '').replace(/\p{Cc}+/gu, ' ');
  const isEntered = key.return === true || /[\r\n]$/.test(input);
  const move = (to: number) => ({ text, cursor: Math.min(text.length, Math.max(0, to)), isEntered });
  const replace = (from: number, piece: string) => ({
    text: text.slice(0, from) + piece + text.slice(cursor),
    cursor: from + piece.length,
    isEntered,
  });

  if (key.leftArrow) return move(cursor - 1);
  if (key.rightArrow) return move(cursor + 1);
  if (key.home || (key.ctrl && typed === 'a')) return move(0);
  if (key.end || (key.ctrl && typed === 'e')) return move(text.length);
  // Most terminals send the code of Delete for Backspace.
  if (key.backspace || key.delete) return replace(Math.max(0, cursor - 1), '');
  if (key.ctrl && typed === 'u') return replace(0, '');
  return key.ctrl || key.meta ? move(cursor) : replace(cursor, typed);
}
