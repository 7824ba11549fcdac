import { type Service, textOf } from './service.js';

export const memcached: Service = {
  name: 'memcached',
  probe: Buffer.from('version\r\n'),

  recognise(reply) {
    const version = /^VERSION (\d\S*).*\r\n/.exec(textOf(reply))?.[1];
    return version ? { product: 'Memcached', version } : undefined;
  },
};
