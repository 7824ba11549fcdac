import { POSTGRES_SSL_REQUEST } from '../tls/starttls.js';
import { type Service, textOf } from './service.js';

/** It tells its version only to a client that has signed in, which a port scan never tries. */
export const postgresql: Service = {
  name: 'postgresql',
  probe: POSTGRES_SSL_REQUEST,

  recognise(response) {
    const text = textOf(response);
    const isError =
      text.startsWith('E') &&
      (text.startsWith('SFATAL\0', 5) || text.includes('unsupported frontend protocol'));
    return text === 'S' || text === 'N' || isError ? { product: 'PostgreSQL' } : undefined;
  },
};
