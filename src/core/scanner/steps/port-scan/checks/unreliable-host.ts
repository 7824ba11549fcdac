import { formatPorts } from '../../../../platform/net/ports.js';
import { plural, shellQuote, truncate } from '../../../../shared/support/text.js';
import type { Check } from '../../../engine/check.js';

export interface BlanketHost {
  host: string;
  /** The ports of the unbroken runs that accepted a connection. */
  accepted: readonly number[];
  tried: number;
}

export const unreliableHost: Check<BlanketHost> = {
  id: 'unreliable-host',
  title: 'Unreliable host: it accepts connections whatever the port',
  description:
    'A firewall, proxy or tarpit answers for these ports, so an accepted connection does not show a service. ' +
    'Only ports that said something of their own are listed as open.',
  severity: 'info',
  cwe: [],
  remediation: 'Scan from behind the device that answers, or scan only the ports that you expect.',
  fix: { action: 'Scan from where the real ports can be seen' },

  judge({ host, accepted, tried }) {
    const summary = `${accepted.length} of the ${plural(tried, 'port')} tried accepted a connection in a row: `;
    const command = `nc -zv ${shellQuote(host)} ${accepted.at(-1)}`;
    return [
      {
        location: host,
        evidence: { summary: summary + truncate(formatPorts(accepted), 200), exchanges: [], command },
      },
    ];
  },
};
