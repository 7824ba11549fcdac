import { distinct, type Fix, type FixContext, forOutermost, ownAdvice } from '../../fixes/fix.js';
import { isUrl } from '../../places/location.js';

const MAX_PATHS = 8;
/** A path comes from the target, and goes into a line of configuration only if it can mean nothing else there. */
const PLAIN_PATH = /^\/[\w./~-]{1,200}$/;

export const HIDE_PRIVATE_FILES: Fix = {
  action: 'Stop serving private files',
  reason: 'Anyone can download these files, which were never meant to be part of the site.',
  steps: fileSteps,
};

function fileSteps({ findings, stack }: FixContext): string[] {
  const paths = findings.flatMap(({ location }) => (isUrl(location) ? [new URL(location).pathname] : []));
  // All of a hidden folder, such as .git, and not only the file that gave it away.
  const prefixes = distinct(paths.map((path) => path.replace(/(\/\.[^/]+)\/.*/, '$1/')));
  const plain = prefixes.filter((path) => PLAIN_PATH.test(path)).slice(0, MAX_PATHS);
  const rules = (where: string, rule: (path: string) => string): string[] =>
    plain.length > 0 ? [`until they are gone, refuse them in ${where}.`, ...plain.map(rule)] : [];
  return [
    ...ownAdvice(findings),
    ...forOutermost(stack, {
      nginx: rules('the server block', (path) => `location ^~ ${path} { return 404; }`),
      apache: rules('the virtual host', (path) => `RedirectMatch 404 "^${path.replaceAll('.', '\\.')}"`),
      iis: rules(
        'web.config, under requestFiltering/denyUrlSequences',
        (path) => `<add sequence="${path}" />`,
      ),
      caddy: rules('the site block', (path) => `respond ${path}* 404`),
      express: "give express.static() a folder of public files only, and the option dotfiles: 'ignore'.",
    }),
  ];
}
