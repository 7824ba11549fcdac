/**
 * The kinds of page that a person reaches by reading an application's menus, lists and records. They are
 * model-labelled, from its navigation and route tables. Each is a URL, in which `{1}` stands for any number, `{walls}`
 * for any other value, and `{walls:pattern}` for what the pattern matches. What is in the braces is an example.
 */
export interface PageTypes {
  anonymous: string[];
  /** Those that an administrator sees besides. */
  signedIn: string[];
}

const PLACEHOLDER = /\{([^:}]+)(?::([^}]+))?\}/g;

export function exampleOf(type: string): string {
  return type.replace(PLACEHOLDER, '$1');
}

function patternOf(text: string): RegExp {
  const source = text.replace(new RegExp(`${PLACEHOLDER.source}|[.+]`, 'g'), (sign, example, pattern) => {
    if (!example) return `\\${sign}`;
    return `(?:${pattern ?? (/^\d+$/.test(example) ? '\\d+' : '[\\w.:-]+')})`;
  });
  return new RegExp(`^${source}$`);
}

/** Gives a function that names the type of a URL. Of several, that is the one which asks for the most parameters. */
function pageTyper(types: string[]): (url: string) => string | undefined {
  const rules = types
    .map((type) => {
      const [path, ...fields] = type.split(/[?&](?![^{]*\})/);
      const pairs = fields.map((field) => field.split('=') as [string, string]);
      return {
        type,
        path: patternOf(path!),
        fields: pairs.map(([name, value]) => ({ name, value: patternOf(value) })),
      };
    })
    .sort((a, b) => b.fields.length - a.fields.length);
  return (url) => {
    const { pathname, searchParams } = new URL(`http://lab.test${url}`);
    return rules.find(
      ({ path, fields }) =>
        path.test(pathname) && fields.every(({ name, value }) => value.test(searchParams.get(name) ?? '')),
    )?.type;
  };
}

/** Which page types the application served, by the text of its access log. */
export function pageTypesReached({ anonymous, signedIn }: PageTypes, accessLog: string, isSignedIn: boolean) {
  const typeOf = pageTyper([...anonymous, ...signedIn]);
  const served = new Set([...accessLog.matchAll(/^\S+ GET (\/\S*) 200\b/gm)].map(([, url]) => typeOf(url!)));
  const expected = isSignedIn ? [...anonymous, ...signedIn] : anonymous;
  return { total: expected.length, missed: expected.filter((type) => !served.has(type)).map(exampleOf) };
}

/** The words, each after the prefix. */
export function under(prefix: string, words: string): string[] {
  return words
    .trim()
    .split(/\s+/)
    .map((word) => prefix + word);
}
