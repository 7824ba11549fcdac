import { text as bodyOf } from 'node:stream/consumers';
import { runInNewContext } from 'node:vm';
import { EqualityFilter, type Filter, FilterParser } from 'ldapts';
import sift from 'sift';
import { escaped } from '../flawed-app/case.js';
import { type MockResponse, redirect, type Site, site, typed, type Where } from '../servers.js';

const PEOPLE = [
  { uid: 'ada', number: 1, role: 'engineer', password: 'kettle-drum' },
  { uid: 'bo', number: 2, role: 'porter', password: 'lamp-post' },
];

interface Case {
  /** A link's value, the value in a JSON body, or the markup of a form. */
  entrance: string | { json: unknown } | { form: string };
  parameter?: string;
  answer(value: any, isSafe: boolean): MockResponse | Promise<MockResponse>;
}

const rolesOf = (matches: (person: any) => boolean): string =>
  `Roles: ${PEOPLE.filter(matches).map(({ role }) => role)}`;
const scalar = (value: unknown, isSafe: boolean) => (isSafe && typeof value === 'object' ? '' : value);
const found = (filter: Filter): string =>
  rolesOf((person) => filter.matches({ ...person, objectClass: 'person' }));
const ldapEscaped = (value: string): string =>
  new EqualityFilter({ attribute: 'a', value }).toString().slice(3, -1);

/** It requests only this machine. */
export async function fetched(url: string): Promise<string> {
  const isNear = URL.parse(url)?.hostname === '127.0.0.1';
  const response = isNear ? await fetch(url).catch(() => undefined) : undefined;
  return response ? response.text() : 'Nothing there.';
}

const CASES: Record<string, Case> = {
  'nosql-query': { entrance: 'ada', answer: (v, isSafe) => rolesOf(sift({ uid: scalar(v, isSafe) })) },
  'nosql-number': {
    entrance: { json: 1 },
    answer: (v, isSafe) => rolesOf(sift({ number: scalar(v, isSafe) })),
  },
  'nosql-search': {
    entrance: { form: '<form action=PATH><input name=v><button>Search</button></form>' },
    answer: (v, isSafe) => rolesOf(sift({ role: scalar(v, isSafe) })),
  },
  'nosql-door': {
    entrance: { json: 'wrong' },
    answer: (v, isSafe) =>
      PEOPLE.some(sift({ uid: 'ada', password: scalar(v, isSafe) })) ? 'Bypassed.' : 'Try again.',
  },
  'nosql-where': {
    entrance: 'ada',
    answer: (v, isSafe) =>
      rolesOf(
        isSafe ? sift({ uid: String(v) }) : (person) => runInNewContext(`this.uid == '${v}'`, { ...person }),
      ),
  },
  'ldap-record': {
    entrance: 'ada',
    answer(v, isSafe) {
      try {
        return found(FilterParser.parseString(`(uid=${isSafe ? ldapEscaped(String(v)) : v})`));
      } catch {
        return rolesOf(() => false);
      }
    },
  },
  'ldap-no-match': {
    entrance: 'cy',
    answer: (v, isSafe) =>
      found(FilterParser.parseString(`(&(objectClass=person)(uid=${isSafe ? ldapEscaped(String(v)) : v}))`)),
  },
  'eval-whole': {
    entrance: '2+3',
    // The twin is a calculator, which works out a product too.
    answer: (v, isSafe) =>
      isSafe && /[^\d+*() ]/.test(v) ? 'Only sums.' : `Result: ${Number(runInNewContext(v))}`,
  },
  'eval-blind': {
    entrance: 'ada',
    answer(v, isSafe) {
      runInNewContext(`({ name: ${isSafe ? JSON.stringify(v) : `"${v}"`} })`);
      return 'Noted.';
    },
  },
  // The twin is an open redirect: it is the client that would make the request.
  'ssrf-shown': {
    entrance: 'https://pictures.invalid/a.png',
    answer: async (v, isSafe) =>
      isSafe && !String(v).startsWith('https://pictures.invalid/')
        ? redirect(encodeURI(String(v)))
        : `Preview: ${escaped(await fetched(v))}`,
  },
  // The twin shows the URL as a picture, which a browser would load.
  'ssrf-blind': {
    entrance: 'news',
    answer: async (v, isSafe) =>
      isSafe ? `<img src="${escaped(String(v))}">` : fetched(v).then(() => 'Noted.'),
  },
  'ssrf-host': {
    entrance: 'status.invalid',
    parameter: 'host',
    answer: async (v, isSafe) => (isSafe ? 'Checked.' : fetched(`http://${v}/health`).then(() => 'Checked.')),
  },
  'include-markup': {
    entrance: 'https://parts.invalid/footer',
    answer: async (v, isSafe) =>
      isSafe && !String(v).startsWith('https://parts.invalid/')
        ? { status: 400 }
        : `<footer>${await fetched(v)}</footer>`,
  },
};

export interface Interpreters extends Site {
  fix(): void;
  /** All that the cases have answered. */
  answers: MockResponse[];
}

/** Flaws on a real query matcher, LDAP filter parser and JavaScript engine, at `/flawed/NAME` and `/safe/NAME`. */
export async function nodeInterpreters(where?: Where): Promise<Interpreters> {
  let isFixed = false;
  const answers: MockResponse[] = [];
  const twins = Object.entries(CASES).flatMap(([name, one]) =>
    ['flawed', 'safe'].map((side) => ({ ...one, path: `/${side}/${name}`, isSafe: side === 'safe' })),
  );
  const entrances = twins.map(({ path, entrance, parameter = 'v' }) => {
    if (typeof entrance === 'string')
      return `<a href="${path}?${parameter}=${encodeURIComponent(entrance)}">Open</a>`;
    return 'form' in entrance ? entrance.form.replace('PATH', path) : '';
  });
  const operations = twins.flatMap(({ path, entrance }) => {
    if (typeof entrance === 'string' || !('json' in entrance)) return [];
    const schema = {
      type: 'object',
      properties: { v: { type: typeof entrance.json, example: entrance.json } },
    };
    return [
      [path, { post: { requestBody: { content: { 'application/json': { schema } } }, responses: {} } }],
    ];
  });
  const description = {
    openapi: '3.0.3',
    info: { title: 'Lab', version: '1' },
    paths: Object.fromEntries(operations),
  };

  const lab = await site(
    {
      '/': entrances.join(''),
      '/openapi.json': typed('application/json', JSON.stringify(description)),
      '*'(url, request, response) {
        const twin = twins.find(({ path }) => path === url.pathname);
        if (!twin) return { status: 404 };
        void bodyOf(request)
          .then((body) => (body ? JSON.parse(body).v : valueIn(url.searchParams, twin.parameter ?? 'v')))
          .then((value) => twin.answer(value, twin.isSafe || isFixed))
          .catch((): MockResponse => ({ status: 500, body: 'Something went wrong.' }))
          .then((answer) => {
            answers.push(answer);
            const {
              status = 200,
              headers,
              body,
            } = typeof answer === 'string' ? { body: answer, status: 200, headers: {} } : answer;
            response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
          });
        return undefined;
      },
    },
    where,
  );
  return Object.assign(lab, {
    answers,
    fix() {
      isFixed = true;
    },
  });
}

/** As Express reads a query: `v[a]=b` is an object, and `v[a][]=b` holds a list. */
function valueIn(query: URLSearchParams, name: string): unknown {
  const entries = [...query].flatMap(([key, value]) => {
    const [, outer, inner, list] = /^(\w+)\[(.+?)\](\[\])?$/.exec(key) ?? [];
    return outer === name ? [[inner, list ? [value] : value]] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : (query.get(name) ?? '');
}
