import { folderOwner } from '../access/accounts/actor.js';
import { readServing } from '../platform/settings/settings.js';
import type { Store } from '../platform/store/store.js';
import { DEFAULT_SERVER } from '../shared/catalogue/limits.js';
import { endpointOf } from '../shared/contracts/api/index.js';
import { admit } from './admit.js';
import type { Api, Context } from './context.js';
import { perform } from './perform.js';

/** The API of a data folder, for its owner: the server's own handlers, with no server between. */
export async function localApi(store: Store): Promise<Api> {
  const { host, port } = DEFAULT_SERVER;
  const site = (await readServing(store.db)) ?? {
    url: `http://${host}:${port}`,
    isExposed: false,
    practiceOrigins: [],
  };
  const actor = folderOwner();
  return {
    async call(name, input, options) {
      const deferred: (() => Promise<void>)[] = [];
      const context: Context = {
        ...options,
        store,
        actor,
        site,
        source: '',
        userAgent: '',
        defer: (work) => deferred.push(work),
      };
      await admit(store.db, context, endpointOf(name));
      const response = await perform(context, name, input);
      for (const work of deferred) await work();
      return response;
    },
  };
}
