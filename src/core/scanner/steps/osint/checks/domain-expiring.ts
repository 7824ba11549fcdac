import { DAY_MS } from '../../../../shared/catalogue/units.js';
import type { Registration } from '../../../../shared/contracts/recon.js';
import { plural } from '../../../../shared/support/text.js';
import type { Check } from '../../../engine/check.js';
import { registrationEvidence } from './registration-evidence.js';

const WARNING_DAYS = 30;
const LAPSING = ['redemption period', 'pending delete'];

export const domainExpiring: Check<Registration> = {
  id: 'domain-expiring',
  title: 'Domain registration is running out',
  description:
    'When it lapses, sites and mail stop, and anyone may register the domain and receive what is meant ' +
    'for it.',
  severity: 'low',
  cwe: [672],
  remediation:
    'Renew the domain, and turn on automatic renewal with a payment method and a contact address that ' +
    'work.',
  topics: ['configuration'],
  fix: { action: 'Renew the domain' },

  appliesTo: ({ expires_at }) => expires_at !== null,

  judge(registration) {
    const { subject, expires_at, status } = registration;
    const daysLeft = (Date.parse(expires_at ?? '') - Date.now()) / DAY_MS;
    const isLapsing = daysLeft < 0 || status.some((state) => LAPSING.includes(state));
    if (!isLapsing && daysLeft >= WARNING_DAYS) return [];
    const state = isLapsing ? 'has lapsed' : `ends in ${plural(Math.ceil(daysLeft), 'day')}`;
    const summary = `The registration of ${subject} ${state}; its date is ${expires_at?.slice(0, 10)}.`;
    return [
      {
        location: subject,
        severity: isLapsing ? 'high' : undefined,
        evidence: registrationEvidence(summary, registration),
      },
    ];
  },
};
