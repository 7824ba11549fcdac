import type { Command } from 'commander';
import { createProgram } from './program.js';

// Ink's colours do not heed NO_COLOR by themselves.
if (process.env.NO_COLOR) process.env.FORCE_COLOR = '0';

// With DEV set, Ink would load React's developer tools, which are not shipped.
delete process.env.DEV;

// A reader that leaves early, such as head, is no error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

let running = 'parapet';

createProgram()
  .hook('preAction', (_, command) => {
    running = wordsOf(command);
  })
  .parseAsync()
  .catch(async (error: unknown) => {
    const { reportError } = await import('./support/exit.js');
    process.exitCode = reportError(error, running);
  });

function wordsOf(command: Command): string {
  return command.parent ? `${wordsOf(command.parent)} ${command.name()}` : command.name();
}
