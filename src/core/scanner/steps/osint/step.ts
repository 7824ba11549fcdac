import { isAddress } from '../../../platform/net/address.js';
import { DEFAULT_PORTS, destinationOf, originOf } from '../../../platform/net/host.js';
import { portsOfUrl, type Target } from '../../../platform/net/target.js';
import { domainsOf } from '../../engine/domains.js';
import { runsStep } from '../../engine/plan.js';
import type { Step } from '../../engine/step.js';
import { mailTask } from './mail-task.js';
import { mtaStsTask } from './mta-sts-task.js';
import { registrationTask } from './registration-task.js';
import { securityTxtTask } from './security-txt-task.js';
import { zoneTask } from './zone-task.js';

export const osint: Step = {
  id: 'osint_intelligence',
  tasks: [registrationTask, zoneTask, mailTask, mtaStsTask, securityTxtTask],
  needs: [],
  consumes: () => ['url'],
  ignoresSignIn: true,
  looksUpNames: true,
  nothingToDo: 'No target is a domain name or a public address',

  start(targets, work) {
    const { plan } = work;
    const { hosts, registered } = domainsOf(plan);
    for (const domain of registered) {
      work.enqueue(registrationTask, { subject: domain });
      work.enqueue(zoneTask, { domain });
    }
    for (const domain of new Set([...registered, ...hosts])) work.enqueue(mailTask, { domain });

    const crawls = runsStep(plan, 'web_crawl');
    for (const target of targets) {
      if (target.kind === 'range') continue;
      const { host } = target;
      if (plan.asksForRecon && isAddress(host)) work.enqueue(registrationTask, { subject: host });
      if (!crawls && (plan.asksForRecon || hosts.includes(host)))
        work.enqueue(securityTxtTask, { origins: originsOf(target) });
    }
  },

  onObservation({ kind, data }, work) {
    if (kind !== 'url' || data.status === null || data.found_on !== null) return;
    const url = new URL(data.url);
    const { host } = destinationOf(url);
    if (domainsOf(work.plan).hosts.includes(host) || (work.plan.asksForRecon && isAddress(host)))
      work.enqueue(securityTxtTask, { origins: [url.origin] });
  },
};

/** Where a target's site may be, the likeliest first. */
function originsOf(target: Exclude<Target, { kind: 'range' }>): string[] {
  if (target.kind === 'url' && target.scheme)
    return portsOfUrl(target).map((port) => originOf(target.scheme ?? 'https', target.host, port));
  const port = target.kind === 'host' ? null : target.port;
  return (['https', 'http'] as const).map((scheme) =>
    originOf(scheme, target.host, port ?? DEFAULT_PORTS[scheme]),
  );
}
