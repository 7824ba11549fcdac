import type { InputFile } from '../../../shared/contracts/request.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { listSome, plural } from '../../../shared/support/text.js';
import type { Plan } from '../../engine/plan.js';
import { BUILT_IN_WORDS } from './built-in-words.js';

const MAX_WORD_LENGTH = 512;
/** Nearly every line is one, and needs neither tidying nor judging. */
const PLAIN_WORD = /^[\w-][\w.-]{0,100}$/;

export interface WordList {
  /** Paths relative to a folder, each once, in the order of the file. */
  words: readonly string[];
  /** The numbers of the lines that hold no usable path. */
  unusableLines: number[];
}

const lists = new WeakMap<InputFile, WordList>();

export function wordsOf({ wordlist }: Plan): readonly string[] {
  return wordlist === null ? BUILT_IN_WORDS : listIn(wordlist).words;
}

function listIn(file: InputFile): WordList {
  const list = lists.get(file) ?? readWordList(file.content);
  lists.set(file, list);
  return list;
}

export function readWordList(content: string): WordList {
  const words = new Set<string>();
  const unusableLines: number[] = [];
  let number = 0;
  for (const line of content.split(/\r\n?|\n/)) {
    number++;
    if (PLAIN_WORD.test(line)) {
      words.add(line);
      continue;
    }
    const word = wordOf(line);
    if (word === '') continue;
    if (isUsable(word)) words.add(word.replaceAll('#', '%23'));
    else unusableLines.push(number);
  }
  return { words: [...words], unusableLines };
}

export function vetWordList(file: InputFile): string[] {
  const { name } = file;
  const { words, unusableLines } = listIn(file);
  if (words.length === 0) throw new ParapetError(`${name} holds no paths. A word list has one on each line.`);
  if (unusableLines.length === 0) return [];
  return [
    `Left out ${plural(unusableLines.length, 'line')} of ${name} (${listSome(unusableLines.map(String), 5)}): ` +
      `a path has at most ${MAX_WORD_LENGTH} characters, and no "..", control character or %EXT%.`,
  ];
}

function wordOf(line: string): string {
  return line
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/(?:^|\s)#.*/, '')
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .replace(/^https?:\/\/[^/]*/i, '')
    .replaceAll('\\', '/')
    .replace(/^(?:\.?\/)+/, '')
    .replace(/^\.$/, '');
}

function isUsable(word: string): boolean {
  return (
    word.length <= MAX_WORD_LENGTH && !/\p{Cc}|%EXT%|(?:^|\/)(?:\.|%2e){2}(?:[/;?]|%2f|%5c|$)/iu.test(word)
  );
}
