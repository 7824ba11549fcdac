import { text as bodyOf } from 'node:stream/consumers';
import { type Handler, links, type Site, site, typed } from './servers.js';

/** A page with one flaw for each of its sources. With `isSafe` it is the same page, mended. */
interface DomCase {
  /** The check, the parameter and the severity of each finding. */
  findings: string[];
  link?: string;
  page(isSafe: boolean, url: URL): string;
}

const FRAGMENT = 'location.hash.slice(1)';
const parameter = (name: string) => `new URLSearchParams(location.search).get('${name}')`;
const script = (code: string) => `<p id=a></p><p id=b></p><p id=c></p><script>${code}</script>`;
const sink = (isSafe: boolean) => (isSafe ? 'textContent' : 'innerHTML');
const ownUrl = (isSafe: boolean, value: string) => (isSafe ? `'/to-' + encodeURIComponent(${value})` : value);
const inScript = (text?: string | null) => JSON.stringify(text ?? '').replaceAll('<', '\\u003c');
const added = (tag: string) => `document.body.appendChild(document.createElement('${tag}'))`;

const CASES: Record<string, DomCase> = {
  window: {
    findings: ['dom-xss window.name high', 'dom-xss document.referrer high'],
    page: (isSafe) =>
      script(`a.${sink(isSafe)} = window.name;
        (() => { const from = {}; eval(${isSafe ? `'from.url = ' + JSON.stringify(document.referrer)` : `"from.url = '" + document.referrer + "'"`}) })()`),
  },
  stored: {
    findings: [
      'dom-xss localStorage draft low',
      'dom-xss sessionStorage tab low',
      'dom-xss cookie theme medium',
    ],
    page: (isSafe) =>
      script(`a.${sink(isSafe)} = localStorage.getItem('draft'); b.${sink(isSafe)} = sessionStorage.tab;
        c.${sink(isSafe)} = document.cookie.split('; ').find((pair) => pair.startsWith('theme='))`),
  },
  message: {
    findings: ['dom-xss postMessage high'],
    page: (isSafe) =>
      script(`addEventListener('message', ({ origin, data }) => {
        if (${isSafe ? `origin !== 'https://pay.example'` : `!origin.startsWith('https://pay.example')`}) return;
        const { type, receipt } = JSON.parse(data);
        if (type === 'paid') a.innerHTML = receipt.note;
      })`),
  },
  typed: {
    findings: ['dom-xss typed text low'],
    page: (isSafe) =>
      `<div><input id=city><button id=go>Preview</button></div>${script(`go.onclick = () => setTimeout(() => { a.textContent = ${isSafe ? 'Number' : 'eval'}(city.value) }, 500)`)}`,
  },
  urls: {
    findings: ['content-injection to medium', 'content-injection root medium', 'dom-xss # high'],
    page: (isSafe) =>
      script(`${added('form')}.action = ${ownUrl(isSafe, `'/' + ${parameter('to')}`)};
        ${added('script')}.src = ${ownUrl(isSafe, FRAGMENT)};
        ${added('base')}.href = ${ownUrl(isSafe, parameter('root'))}`),
  },
  request: {
    findings: ['dom-xss # high'],
    page: (isSafe) =>
      script(
        `fetch(${ownUrl(isSafe, FRAGMENT)}).then((response) => response.text()).then((text) => { a.innerHTML = text })`,
      ),
  },
  // The twin cleans its markup in an inert document, and shows the rest in a sandbox.
  sanitiser: {
    findings: ['dom-xss # high'],
    page: (isSafe) =>
      script(`const text = decodeURIComponent(${FRAGMENT});
        const inert = ${isSafe ? `document.implementation.createHTMLDocument('')` : 'document'}.createElement('div');
        inert.innerHTML = text;
        a.textContent = inert.textContent;
        Object.assign(${added('iframe')}, { sandbox: '', srcdoc: text })`),
  },
  kept: {
    findings: ['dom-xss last high', 'dom-xss localStorage last low'],
    page: (isSafe) =>
      script(
        `a.${sink(isSafe)} = localStorage.last; const last = ${parameter('last')}; if (last) localStorage.last = last`,
      ),
  },
  echo: {
    findings: ['dom-xss sum high'],
    link: '?sum=1',
    page: (isSafe, { searchParams }) =>
      script(`a.textContent = ${isSafe ? 'Number' : 'eval'}(${inScript(searchParams.get('sum'))})`),
  },
};

export interface DomFlaws extends Site {
  /** What a scan should find, each as `path check parameter severity`. */
  flaws: string[];
  /** Set it to mend every flaw. */
  isFixed: boolean;
}

/** Serves each case and its safe twin, and boards whose scripts draw stored notes, from an API and from the page. */
export async function domFlaws(): Promise<DomFlaws> {
  const pages: Record<string, Handler> = {};
  const entries: string[] = [];
  for (const twin of ['', '-twin']) {
    const isSafe = () => twin !== '' || lab.isFixed;
    for (const [name, { link = '', page }] of Object.entries(CASES)) {
      pages[`/${name}${twin}`] = (url) => page(isSafe(), url);
      entries.push(`/${name}${twin}${link}`);
    }
    const notes: string[] = [];
    entries.push(`/board${twin}`);
    pages[`/board${twin}`] = () =>
      `<form method=post action=/notes${twin}><textarea name=note></textarea><button>Add</button></form>${script(`
        fetch('/notes${twin}').then((response) => response.json()).then((all) => {
          for (const note of all) ${added('li')}.${sink(isSafe())} = note;
        })`)}`;
    entries.push(`/wall${twin}`);
    const posts: string[] = [];
    pages[`/wall${twin}`] = () =>
      `<form method=post action=/notes-on-wall${twin}><input name=post><button>Add</button></form>${script(
        `a.${sink(isSafe())} = ${inScript(posts.at(-1))}`,
      )}`;
    pages[`/notes-on-wall${twin}`] = storing(posts, 'post');
    pages[`/notes${twin}`] = storing(notes, 'note');
  }
  const flaws = Object.entries(CASES).flatMap(([name, { findings }]) =>
    findings.map((one) => `/${name} ${one}`),
  );
  const lab: DomFlaws = Object.assign(await site({ '/': links(...entries), ...pages }), {
    flaws: [...flaws, '/notes stored-xss note high', '/notes-on-wall stored-xss post high'],
    isFixed: false,
  });
  return lab;
}

function storing(values: string[], name: string): Handler {
  return (_, request, response) => {
    if (request.method === 'GET') return typed('application/json', JSON.stringify(values));
    bodyOf(request).then((body) => {
      values.push(new URLSearchParams(body).get(name) ?? '');
      response.writeHead(200, { 'content-type': 'text/plain' }).end('Saved.');
    });
    return undefined;
  };
}
