import { readFileSync } from 'node:fs';
import staticFiles from '@fastify/static';
import Fastify from 'fastify';
import parapet from 'parapet/server';

const app = Fastify();
await app.register(staticFiles, { root: `${import.meta.dirname}/public`, prefix: '/public/' });
await app.register(parapet, { prefix: '/parapet' });

const page = readFileSync(`${import.meta.dirname}/index.html`);
app.get('/*', (_, reply) =>
  reply.type('text/html').header('content-security-policy', "default-src 'self'").send(page),
);

console.log(await app.listen({ host: '127.0.0.1', port: 0 }));
process.once('SIGTERM', () => void app.close());
