import { provenBy } from '../service-check.js';

export const openRecursion = provenBy('recursion', {
  id: 'dns-open-recursion',
  title: 'DNS server resolves names for anyone',
  description:
    'An open resolver can be used to amplify floods against others, and its cache is easier to poison and to spy on.',
  severity: 'medium',
  cwe: [406],
  remediation: 'Turn recursion off on an authoritative server. On a resolver, allow only your own networks.',
  topics: ['exposure', 'configuration'],
});
