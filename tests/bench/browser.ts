import { links, site, typed } from '../labs/servers.js';
import { Cli } from '../support/cli.js';
import { addRatio } from './table.js';

const PAGES = 'ash beech cedar elm fir hazel larch maple oak pine rowan yew'.split(' ');
const SCRIPTS = Array.from({ length: 30 }, (_, at) => `/lib/${at}.js`);
const LAYOUT = [
  ...SCRIPTS.map((path) => `<script src="${path}"></script>`),
  ...Array.from(
    { length: 10 },
    (_, at) => `<button onclick="fetch(['/menu', ${at}].join('?at='))">${at}</button>`,
  ),
].join('');

async function requestsWith(...flags: string[]): Promise<number> {
  const lab = await site({
    '/': links(...PAGES.map((name) => `/${name}`)),
    '/menu': typed('application/json', '[]'),
    ...Object.fromEntries(
      SCRIPTS.map((path, at) => [
        path,
        typed('text/javascript', `new URL(location).searchParams.get('key${at}')`),
      ]),
    ),
    ...Object.fromEntries(PAGES.map((name) => [`/${name}`, `${LAYOUT}<script>let ${name}</script>`])),
  });
  const report = await new Cli().scan([lab.origin, '--steps', 'xss_scan', ...flags]);
  if (report.scan.status !== 'completed') throw new Error(`The scan ended ${report.scan.status}.`);
  return lab.requests.length;
}

export async function benchBrowser(): Promise<void> {
  const [ours, theirs] = [await requestsWith(), await requestsWith('--no-browser')];
  addRatio({ what: 'Requests with rendering and DOM XSS', ours, peer: '--no-browser', theirs, goal: 3 }, '');
}
