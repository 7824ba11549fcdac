import helmet from '@fastify/helmet';
import type { FastifyInstance } from 'fastify';
import type { ParapetOptions } from '../runtime/options.js';

const SELF = ["'self'"];
const NONE = ["'none'"];

export async function setSecurityHeaders(app: FastifyInstance, { url }: ParapetOptions): Promise<void> {
  await app.register(helmet, {
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: NONE,
        scriptSrc: SELF,
        styleSrc: SELF,
        imgSrc: [...SELF, 'data:'],
        fontSrc: SELF,
        connectSrc: SELF,
        formAction: SELF,
        baseUri: NONE,
        frameAncestors: NONE,
      },
    },
    // HSTS applies to every port of a host, so it is sent only for a name that was given to this server.
    strictTransportSecurity:
      url?.startsWith('https:') && !url.includes('//localhost') ? { includeSubDomains: false } : false,
    // With "no-referrer", a browser may give a page's own requests the origin "null".
    referrerPolicy: { policy: 'same-origin' },
    xFrameOptions: { action: 'deny' },
  });
}
