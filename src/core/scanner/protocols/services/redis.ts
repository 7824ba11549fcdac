import {
  findProduct,
  firstLine,
  type ProductPatterns,
  type Recognition,
  type Service,
  textOf,
} from './service.js';

const INFO = Buffer.from('*2\r\n$4\r\nINFO\r\n$6\r\nserver\r\n');

// Forks of Redis also state a Redis version, for compatibility.
const PRODUCTS: ProductPatterns = [
  ['Valkey', /^valkey_version:(\S+)\r/m],
  ['Dragonfly', /^dragonfly_version:(?:df-v)?(\S+)\r/m],
  ['Redis', /^redis_version:(\S+)\r/m],
];

function recognise(response: Buffer): Recognition | undefined {
  const text = textOf(response);
  const software = /^\$\d+\r\n/.test(text) ? findProduct(text, PRODUCTS) : {};
  if (software.product) return software;
  const isRefusal =
    /^-(?:NOAUTH|NOPERM|DENIED|LOADING|ERR (?:wrong number|unknown command|operation not permitted)).*\r\n/;
  return isRefusal.test(text) ? { product: 'Redis', banner: firstLine(text) } : undefined;
}

export const redis: Service = {
  name: 'redis',
  probe: INFO,
  recognise,
  async enquire(known, ask) {
    const answer = known.version ? undefined : recognise(await ask(INFO));
    return answer && { banner: undefined, ...answer };
  },
};
