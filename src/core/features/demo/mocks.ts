import { posix } from 'node:path';

// Mocks with the same flaws as the real things. They work on text alone, and touch no file or process.

const FILES = new Map([
  ['/srv/bookshop/samples/moats.txt', 'A moat is only as good as its upkeep.\n'],
  ['/etc/passwd', 'root:x:0:0:A made-up account of the practice site:/nowhere:/nothing\n'],
]);

/** A file system of two made-up files, which lets a name leave its folder. */
export function readSample(name: string): string | undefined {
  return FILES.get(posix.join('/srv/bookshop/samples', name));
}

/** A shell that knows one command, `echo`, and one kind of expansion, a product. */
export function runCommands(line: string): string {
  const commands = (line.split(' #')[0] ?? '').split(/[;|\n]/);
  const printed = commands.flatMap((command) => /^\s*echo (.*)/.exec(command)?.[1] ?? []);
  return workOutProducts(printed.join('\n'), /\$\(\((\d{1,9})\*(\d{1,9})\)\)/g);
}

/** A template engine that knows nothing but products. */
export function renderTemplate(text: string): string {
  return workOutProducts(text, /\{\{(\d{1,9})\*(\d{1,9})\}\}/g);
}

function workOutProducts(text: string, product: RegExp): string {
  return text.replace(product, (_, a, b) => String(a * b));
}
