// Reads what a template asks for from its text alone. It shares no code with the engine, which it is there to check.

export interface Spelled {
  method: string;
  target: RegExp;
  headers: [name: string, value: RegExp][];
  body: RegExp;
}

const MARKER = /\{\{((?:[^{}]|\{\{[^{}]*\}\})+)\}\}/g;
/** Stands for a value that only running the template can give. */
const ANY = '\uffff';
const OF_THE_CONNECTION = ['connection', 'content-length'];

/** The requests that a template sends to a server that has nothing, where no step can build on another. */
export function spelledRequests(template: any, origin: string): Spelled[] {
  const { host, hostname, port } = new URL(origin);
  const all: any[] = template.http ?? template.requests ?? [];
  const extracted = all.flatMap(({ extractors }) => (extractors || []).map(({ name }: any) => name));
  const known = {
    BaseURL: origin,
    RootURL: origin,
    Hostname: host,
    Host: hostname,
    Port: port,
    Scheme: 'http',
  };
  // A flow goes on from its first request only if that has nothing to match.
  const stop = template.flow ? all.findIndex(({ matchers, extractors }) => matchers || extractors) : -1;
  const blocks = stop === -1 ? all : all.slice(0, stop + 1);

  return blocks.flatMap((block) => {
    const texts: string[] = block.path ?? block.raw;
    const firstUnknown = texts.findIndex((text) =>
      extracted.some((name) => new RegExp(`\\{\\{[^}]*\\b${name}\\b`).test(text)),
    );
    const payloads = combinations(block).slice(0, firstUnknown === -1 ? undefined : 1);
    return payloads.flatMap((payload) => {
      const values: Record<string, string> = { ...known, ...template.variables, ...payload };
      const fill = (text: string, depth = 0): string =>
        text.replace(MARKER, (whole, name) => {
          if (name in values && depth < 5) return fill(values[name]!, depth + 1);
          return /[a-z]/i.test(name) ? ANY : whole;
        });
      return texts.slice(0, firstUnknown === -1 ? undefined : firstUnknown).flatMap((text) => {
        const request = block.raw
          ? fromRaw(text)
          : { ...block, target: text, headers: Object.entries(block.headers ?? {}) };
        const url = fill(request.target.trim());
        // Another port is out of scope.
        if (url.startsWith(`${origin}:`)) return [];
        const [path = '', query] = url
          .replace(origin, '')
          .replace(/#.*/s, '')
          .split(/\?(.*)/s);
        const target =
          path.replace(/^\/?/, '/') + (query === undefined ? '' : `?${query.replaceAll(' ', '+')}`);
        return {
          method: request.method?.toUpperCase() ?? 'GET',
          target: patternOf(target.replace(/[^!-~\uffff]+/gu, encodeURIComponent)),
          headers: (request.headers as string[][])
            .filter(([name]) => !OF_THE_CONNECTION.includes(name!.toLowerCase()))
            .map(([name, value]): [string, RegExp] => [name!.toLowerCase(), patternOf(fill(value!.trim()))]),
          body: patternOf(
            fill(request.body ?? '')
              .replace(/\r?\n/g, '\r\n')
              .trimEnd(),
            '\\s*',
          ),
        };
      });
    });
  });
}

function fromRaw(text: string) {
  const [head = '', body] = text.replace(/^(?:@.*\n)+/, '').split(/\n\n(.*)/s);
  const [line = '', ...headers] = head.trim().split('\n');
  const [, method, target] = /^(\S+) (.*) HTTP/.exec(line)!;
  return { method, target, body, headers: headers.map((header) => header.split(/:(.*)/s)) };
}

function combinations({ payloads = {}, attack }: any): Record<string, string>[] {
  const lists = Object.entries<string[]>(payloads).filter(([, values]) => Array.isArray(values));
  if (attack === 'clusterbomb' || lists.length === 0)
    return lists.reduce(
      (rows, [name, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [name]: value }))),
      [{}],
    );
  return lists[0]![1].map((_, at) => Object.fromEntries(lists.map(([name, values]) => [name, values[at]!])));
}

function patternOf(text: string, end = ''): RegExp {
  return new RegExp(`^${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(ANY, '.*')}${end}$`, 's');
}
