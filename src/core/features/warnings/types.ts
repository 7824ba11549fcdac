import type { Severity } from '../../shared/contracts/finding.js';
import type { WarningType } from '../../shared/contracts/warning.js';

interface TypeFacts {
  /** The defaults for a source that gives no severity or advice. */
  severity: Severity;
  attackVector: string;
  recommendations: string[];
}

export const TYPE_FACTS: Record<WarningType, TypeFacts> = {
  brute_force: {
    severity: 'high',
    attackVector: 'Authentication',
    recommendations: [
      'Look for a successful sign-in from the same source, and reset that account if there is one.',
      'Block the source, and limit the rate of failed sign-ins.',
      'Require keys or a second factor for the service.',
    ],
  },
  malware: {
    severity: 'critical',
    attackVector: 'Malicious code',
    recommendations: [
      'Cut the host off from the network, but leave it running so that its memory can be kept.',
      'Search other hosts for the same indicators.',
      'Rebuild it from a trusted image, and replace the credentials that it held.',
    ],
  },
  data_exfiltration: {
    severity: 'critical',
    attackVector: 'Outbound transfer',
    recommendations: [
      'Block the destination, and keep the flow and proxy logs.',
      'Establish which data left, and under which account.',
      'Check whether a duty to notify applies, and by when.',
    ],
  },
  lateral_movement: {
    severity: 'high',
    attackVector: 'Internal network',
    recommendations: [
      'Isolate the hosts at both ends, and end the sessions of the account that was used.',
      'Trace that account back to where it was first misused.',
      'Allow remote administration only from hosts that are meant for it.',
    ],
  },
  privilege_escalation: {
    severity: 'high',
    attackVector: 'Local access',
    recommendations: [
      'Confirm with the owner of the account whether the change was intended.',
      'Review recent changes to administrators, sudo rules, services and scheduled tasks.',
      'Install the pending security updates of the operating system.',
    ],
  },
  network_scan: {
    severity: 'medium',
    attackVector: 'Network',
    recommendations: [
      "Check whether the source is one of your own scanners, Parapet's included.",
      'Close the ports that need not be reachable from there.',
      'Watch the source for attempts on the services that it found.',
    ],
  },
  suspicious_traffic: {
    severity: 'medium',
    attackVector: 'Network',
    recommendations: [
      'Find the process and the account behind the connections.',
      'Block the other end unless it has a known purpose.',
    ],
  },
  new_open_port: {
    severity: 'medium',
    attackVector: 'Exposed service',
    recommendations: [
      "Ask the asset's owner whether the service is intended.",
      'If it is not, stop it or close the port in the firewall, and scan again.',
      'If it is, scan it for vulnerabilities and resolve this warning.',
    ],
  },
  asset_down: {
    severity: 'high',
    attackVector: 'Availability',
    recommendations: [
      'Check that the host is running, and that its services have started.',
      'Check for a change of firewall, route or DNS between Parapet and the host.',
      'If it was retired, turn its monitoring off.',
    ],
  },
  certificate_expiry: {
    severity: 'medium',
    attackVector: 'TLS certificate',
    recommendations: [
      'Renew the certificate, and reload the service so that it serves the new one.',
      'Scan the service again, which resolves this warning.',
      'Automate the renewal, for example with ACME.',
    ],
  },
  kev_match: {
    severity: 'high',
    attackVector: 'Known exploited vulnerability',
    recommendations: [
      'Apply the fix that the finding names, or take the service off the network until you can.',
      'Search its logs for signs that the flaw was already used.',
      'Retest the finding. This warning is resolved when the finding closes.',
    ],
  },
  other: {
    severity: 'medium',
    attackVector: 'Unknown',
    recommendations: [
      'Open the event at its source, and establish whether the activity was expected.',
      "Review the asset's open findings for a way in.",
    ],
  },
};
