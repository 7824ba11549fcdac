import { aliasTask } from '../../dns/alias-task.js';
import { nameIn, rootAbove } from '../../dns/name.js';
import { domainsOf } from '../../engine/domains.js';
import type { Step } from '../../engine/step.js';
import { certifiedTask } from './certified-task.js';
import { listTask } from './list-task.js';
import { variationsTask } from './variations-task.js';

export const subdomainScan: Step = {
  id: 'subdomain_scan',
  tasks: [listTask, variationsTask, certifiedTask, aliasTask],
  needs: ['passive_recon'],
  produces: () => ['subdomain'],
  consumes: () => ['subdomain', 'tls'],
  ignoresSignIn: true,
  looksUpNames: true,
  nothingToDo: 'No target is a domain name',

  start(_, work) {
    const { hosts, roots } = domainsOf(work.plan);
    for (const domain of roots) {
      work.enqueue(listTask, { domain, list: 'built-in' });
      if (work.plan.subdomains.length > 0) work.enqueue(listTask, { domain, list: 'given' });
    }
    for (const name of hosts) work.enqueue(aliasTask, { name });
  },

  onObservation({ kind, data }, work) {
    if (kind === 'subdomain' && rootAbove(data.name, work.plan) !== undefined) {
      const { name, addresses, aliases = [] } = data;
      if (addresses.length > 0) work.enqueue(variationsTask, { name });
      else if (aliases.length > 0) work.enqueue(aliasTask, { name });
    } else if (kind === 'tls') {
      for (const name of (data.certificate?.names ?? []).map(nameIn))
        if (name && rootAbove(name, work.plan) !== undefined) work.enqueue(certifiedTask, { name });
    }
  },
};
