import type { Standard } from './standard.js';

export const pdpl: Standard = {
  name: 'Saudi PDPL',
  description:
    "The articles of Saudi Arabia's Personal Data Protection Law that place a duty on a controller. Its Implementing Regulation is not listed.",
  category: 'Saudi regulation',
  unit: 'articles',
  groups: {
    Basis: {
      'Art.4': "Individuals' rights",
      'Art.5': 'Consent and withdrawal',
      'Art.6': 'When consent is unnecessary',
      'Art.7': 'No forced consent',
      'Art.8': 'Choosing and checking processors',
      'Art.9': 'Limits on access requests',
    },
    Collection: {
      'Art.10': 'Source and purpose limits',
      'Art.11': 'Collecting the minimum',
      'Art.12': 'A published privacy policy',
      'Art.13': 'Notice at collection',
      'Art.14': 'Accurate data',
    },
    Handling: {
      'Art.15': 'Permitted disclosure',
      'Art.16': 'Forbidden disclosure',
      'Art.17': 'Passing on corrections',
      'Art.18': 'Destroying unneeded data',
    },
    Security: {
      'Art.19': 'Protective measures',
      'Art.20': 'Reporting breaches',
      'Art.21': 'Answering requests',
      'Art.22': 'Assessing privacy impact',
    },
    'Special cases': {
      'Art.23': 'Health data limits',
      'Art.24': 'Credit data limits',
      'Art.25': 'Advertising messages',
      'Art.26': 'Marketing use',
      'Art.27': 'Research use',
      'Art.28': 'Copying identity papers',
    },
    Accountability: {
      'Art.29': 'Sending data abroad',
      'Art.30': 'Privacy officer and cooperation',
      'Art.31': 'Processing register',
      'Art.41': 'Lasting secrecy duty',
    },
  },
  topics: {
    'Art.19': [
      'encryption',
      'patching',
      'exposure',
      'configuration',
      'application',
      'scanning',
      'remediation',
      'other',
    ],
  },
  foremost: ['Art.19'],
};
