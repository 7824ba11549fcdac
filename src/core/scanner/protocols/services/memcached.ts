import { type Service, textOf } from './service.js';

export const memcached: Service = {
  name: 'memcached',
  probe: Buffer.from('version\r\n'),

  recognise(response) {
    const [line, version] =
      /^(?:VERSION (\d\S*).*|CLIENT_ERROR unauthenticated)\r\n/.exec(textOf(response)) ?? [];
    return line ? { product: 'Memcached', version } : undefined;
  },
};
