import { type Command, Option } from 'commander';
import { OPTIONAL_SECTION_IDS } from '../../core/shared/catalogue/report-sections.js';
import { collect, commandsIn, DEFAULT, withEngagement, withFormat } from './shared.js';

export function declareDraft(program: Command): void {
  const draft = program
    .command('draft')
    .summary("write the project's report for a client")
    .description(
      "Change what the project's text, Markdown, HTML, PDF and DOCX reports say. A rescan keeps the changes, " +
        'and the formats for tools ignore them. An empty value brings back what Parapet writes.',
    );
  const command = commandsIn(draft, () => import('../commands/draft.js'));
  const withForce = (one: Command): Command => one.option('--force', 'also replace what someone else wrote');
  const withSections = (one: Command): Command =>
    one.option('--section <name>', `one of ${OPTIONAL_SECTION_IDS.join(', ')}`, collect);
  const fromFile = (name: string): Option =>
    new Option(`--${name}-file <file>`, 'the same from a text file; - is stdin').conflicts(name);

  withFormat(command('show', 'list what has been changed, and by whom', 'show', DEFAULT));
  withForce(
    withEngagement(
      command('set', 'set the summary and the title page', 'set')
        .option('--summary <text>', "the summary's opening; the figures and limits follow it")
        .addOption(fromFile('summary'))
        .option('--title <text>', "the report's name")
        .option('--classification <text>', 'for the head of every page, such as Confidential'),
    ),
  );
  withForce(
    command('reword <findings...>', 'reword findings; their evidence stays as recorded', 'reword')
      .option('--title <text>', 'their title')
      .option('--description <text>', 'what is wrong, and why it matters')
      .addOption(fromFile('description'))
      .option('--advice <text>', 'how to fix it')
      .addOption(fromFile('advice'))
      .option('--cause <text>', 'the fix in a few words; findings that share it are grouped'),
  );
  withSections(command('omit [findings...]', 'leave findings or sections out', 'omit'));
  withSections(command('include [findings...]', 'put them back', 'include'));
}
