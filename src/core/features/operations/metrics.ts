import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Store } from '../../platform/store/store.js';
import { VERSION } from '../../shared/support/version.js';
import { GAUGES } from './gauges.js';
import { requestTimings } from './request-timings.js';

const PREFIX = 'parapet_';

/** Made at the first scrape, so that a server which nobody watches pays nothing. */
const registries = new WeakMap<Store, Registry>();

export async function metricsOf(store: Store): Promise<{ mediaType: string; text: string }> {
  const registry = registries.get(store) ?? createRegistry(store);
  registries.set(store, registry);
  return { mediaType: 'text/plain; version=0.0.4', text: await registry.metrics() };
}

function createRegistry(store: Store): Registry {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  new Gauge({ name: `${PREFIX}info`, help: 'The version', labelNames: ['version'], registers }).set(
    { version: VERSION },
    1,
  );
  for (const [name, { help, label, read }] of Object.entries(GAUGES)) {
    new Gauge({
      name: PREFIX + name,
      help,
      labelNames: label ? [label] : [],
      registers,
      async collect() {
        const values = await read(store);
        if (typeof values === 'number') this.set(values);
        else for (const [key, value] of Object.entries(values)) this.labels(key).set(value);
      },
    });
  }
  const durations = new Histogram({
    name: `${PREFIX}request_duration_seconds`,
    help: 'Calls of the API that this server has answered since it was first scraped',
    labelNames: ['call', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers,
  });
  requestTimings.set(store, (call, status, seconds) => durations.observe({ call, status }, seconds));
  return registry;
}
