import { text } from 'node:stream/consumers';
import { type Handler, type Site, site } from './servers.js';

const HOME = `
<form method="post" action="/contact"><input name="name"><textarea name="message"></textarea><button>Send</button></form>
<form method="post" action="/profile"><input name="motto" value="Onwards"><button>Save</button></form>
<a href="/logout">Log out</a>`;

/** Shows what was posted as it came, which is an XSS. */
const echo: Handler = (_, request, response) => {
  void text(request).then((body) => {
    const values = [...new URLSearchParams(body).values()].join(' ');
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<p>Thanks, ${values}</p>`);
  });
  return undefined;
};

/** Two forms that write, each with a flaw, and a link that signs out. */
export async function guestBook(): Promise<Site & { posted(): string[] }> {
  const lab = await site({ '/': HOME, '/contact': echo, '/profile': echo });
  // Asking for a GraphQL schema is a POST that only reads.
  const posted = () =>
    lab.requests.flatMap(({ method, path }) => (method === 'POST' && !path.endsWith('/graphql') ? path : []));
  return Object.assign(lab, { posted });
}
