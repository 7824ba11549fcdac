export interface Signs {
  name: string;
  /** Where it is built on another, whose advice applies if it has none of its own. */
  on?: string;
  /** In a port's product, a header that names software, or a library's name. */
  product?: RegExp;
  cookie?: RegExp;
  /** In the path of a URL that exists, or of a source file. */
  path?: RegExp;
}

/** The software that there are steps for, and how each shows itself. Servers come before what they front. */
export const TECHNOLOGIES = {
  nginx: { name: 'nginx', product: /\b(?:nginx|openresty|tengine)\b/i },
  apache: {
    name: 'Apache httpd',
    product: /\bapache(?:\/|$| httpd| http server| \()/i,
  },
  iis: { name: 'IIS', product: /\bmicrosoft[ -]iis\b/i, cookie: /^ASPSESSIONID/ },
  caddy: { name: 'Caddy', product: /\bcaddy\b/i },
  tomcat: { name: 'Tomcat', on: 'java', product: /\b(?:tomcat|coyote)\b/i },
  postfix: { name: 'Postfix', product: /\bpostfix\b/i },
  dovecot: { name: 'Dovecot', product: /\bdovecot\b/i },
  postgresql: { name: 'PostgreSQL', product: /\bpostgresql\b/i },

  express: {
    name: 'Express',
    on: 'node',
    product: /^express\b|\bnode\.js express\b/i,
    cookie: /^connect\.sid$/,
  },
  node: { name: 'Node.js', product: /\b(?:node|next)\.js\b/i },
  wordpress: {
    name: 'WordPress',
    on: 'php',
    product: /\bwordpress\b/i,
    cookie: /^wordpress_/,
    path: /\/wp-(?:content|includes|admin)\//,
  },
  laravel: { name: 'Laravel', on: 'php', cookie: /^laravel[_-]session$/ },
  php: {
    name: 'PHP',
    product: /\bphp\b/i,
    cookie: /^PHPSESSID$/,
    path: /\.php$/,
  },
  django: {
    name: 'Django',
    on: 'python',
    product: /\bdjango\b/i,
    cookie: /^(?:csrftoken$|django_)/,
  },
  flask: { name: 'Flask', on: 'python', product: /\b(?:werkzeug|flask)\b/i },
  python: { name: 'Python', product: /\b(?:c?python|gunicorn|uvicorn|waitress)\b/i, path: /\.py$/ },
  spring: { name: 'Spring', on: 'java' },
  java: {
    name: 'Java',
    product: /\b(?:java|jetty|servlet|jsp|undertow|jboss|wildfly|glassfish|weblogic)\b/i,
    cookie: /^JSESSIONID$/,
    path: /\.(?:jsp|jsf|do|java)$/,
  },
  aspnet: {
    name: 'ASP.NET',
    product: /\b(?:asp\.?net|kestrel)|^\.NET$/i,
    cookie: /^(?:ASP\.NET_SessionId|\.AspNetCore\.|\.ASPXAUTH)/,
    path: /\.(?:as[pmh]x|cs|cshtml)$/,
  },
  rails: {
    name: 'Rails',
    on: 'ruby',
    product: /\brails\b/i,
    cookie: /^_[a-z]\w+_session$/,
  },
  ruby: { name: 'Ruby', product: /\b(?:ruby|puma|webrick)\b/i, path: /\.rb$/ },
  go: { name: 'Go', product: /^Go$|\bgolang\b/, path: /\.go$/ },

  jquery: { name: 'jQuery', product: /^jquery@/ },
  react: { name: 'React', product: /^react@/, path: /\.[jt]sx$/ },
  vue: { name: 'Vue', product: /^vue@/, path: /\.vue$/ },
  angular: { name: 'Angular', product: /^@angular\/core@/ },
} as const satisfies Record<string, Signs>;

export type Technology = keyof typeof TECHNOLOGIES;

export const TECHNOLOGY_IDS = Object.keys(TECHNOLOGIES) as Technology[];

export function baseOf(id: Technology): Technology | undefined {
  const technology = TECHNOLOGIES[id];
  return 'on' in technology ? technology.on : undefined;
}
