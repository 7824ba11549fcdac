import { DEFAULT_PORTS, destinationOf } from '../../../platform/net/host.js';
import { starttlsProtocolSchema } from '../../../shared/contracts/tls.js';
import { namesIfWidened } from '../../dns/discover-name.js';
import type { Step } from '../../engine/step.js';
import { analyseTask } from './analyse-task.js';

export const sslAnalysis: Step = {
  id: 'ssl_analysis',
  tasks: [analyseTask],
  needs: ['port_scan'],
  produces: (plan) => ['tls', ...namesIfWidened(plan)],
  consumes: () => ['port', 'url'],
  ignoresSignIn: true,
  nothingToDo: 'No service that speaks TLS was found',

  start(targets, work) {
    const urls = targets.filter((target) => target.kind === 'url').filter(({ scheme }) => scheme !== 'http');
    // A port that one target names explicitly is not treated as a guess for another.
    for (const { host, port, scheme } of urls.toSorted((a, b) => Number(!a.scheme) - Number(!b.scheme))) {
      work.enqueue(analyseTask, {
        host,
        port: port ?? DEFAULT_PORTS.https,
        starttls: null,
        isGuess: !scheme,
      });
    }
  },

  onObservation(observation, work) {
    if (observation.kind === 'port') {
      const { host, port, service, tls } = observation.data;
      const starttls = tls ? null : starttlsProtocolSchema.safeParse(service).data;
      if (starttls !== undefined) work.enqueue(analyseTask, { host, port, starttls, isGuess: false });
    } else if (
      observation.kind === 'url' &&
      observation.data.status !== null &&
      observation.data.url.startsWith('https:')
    ) {
      const { host, port } = destinationOf(new URL(observation.data.url));
      work.enqueue(analyseTask, { host, port, starttls: null, isGuess: false });
    }
  },
};
