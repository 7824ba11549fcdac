import { createInterface } from 'node:readline';
import { Interrupted } from './exit.js';

/** Asks on the terminal, and gives the answer. The end of input is an empty answer. */
export function ask(question: string): Promise<string> {
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<string>((resolve, reject) => {
    reader.once('SIGINT', () => {
      process.stderr.write('\n');
      reject(new Interrupted());
    });
    reader.once('close', () => resolve(''));
    reader.question(`${question} `, (answer) => resolve(answer.trim()));
  }).finally(() => reader.close());
}

export function isYes(answer: string): boolean {
  return /^y(?:es)?$/i.test(answer);
}
