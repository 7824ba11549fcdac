import { Argument, type Command } from 'commander';
import { completionsOf, SCRIPTS } from '../support/completion.js';

export function declareCompletion(program: Command): void {
  program
    .command('completion')
    .description('print the script with which a shell completes commands and flags')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => void process.stdout.write(SCRIPTS[shell]));
  program.command('complete [words...]', { hidden: true }).action((words: string[]) => {
    for (const word of completionsOf(program, words)) process.stdout.write(`${word}\n`);
  });
}
