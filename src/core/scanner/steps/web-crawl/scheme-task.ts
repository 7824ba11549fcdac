import * as z from 'zod';
import { NetError } from '../../../platform/net/errors.js';
import { DEFAULT_PORTS, originOf } from '../../../platform/net/host.js';
import { formatTarget } from '../../../platform/net/target.js';
import type { Task } from '../../engine/step.js';
import { visitOf } from '../../web/crawl/visit.js';
import { fetchTask } from './fetch-task.js';

const inputSchema = z.object({
  host: z.string(),
  port: z.int().nullable(),
  path: z.string(),
  /** Nobody has said that a site is there, so it is no fault if none is. */
  isGuess: z.boolean(),
});

/** Starts a crawl at a URL that came without a scheme: with HTTPS if the server speaks it, else with HTTP. */
export const schemeTask: Task<z.infer<typeof inputSchema>> = {
  id: 'web_crawl.scheme',
  step: 'web_crawl',
  input: inputSchema,
  checks: [],
  concurrency: { total: 64, perHost: 4 },
  priority: 'first',
  describe: (site) => ({
    host: site.host,
    place: formatTarget({ ...site, kind: 'url', scheme: null, userinfo: null }),
  }),

  async run({ host, port, path, isGuess }, unit) {
    for (const scheme of ['https', 'http'] as const) {
      const url = originOf(scheme, host, port ?? DEFAULT_PORTS[scheme]) + path;
      try {
        await unit.http.get(new URL(url), { wantsBody: () => false });
        unit.enqueue(fetchTask, visitOf(url, 'start'));
        return;
      } catch (error) {
        if (!(error instanceof NetError) || (scheme === 'http' && !isGuess)) throw error;
      }
    }
    unit.cover({ status: 'skipped', reason: 'No web site answers here' });
  },
};
