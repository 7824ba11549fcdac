import type { Standard } from './standard.js';

export const hipaa: Standard = {
  name: 'HIPAA Security Rule',
  description:
    'The standards of 45 CFR 164, Subpart C, for health data in the United States. Each stands for its implementation specifications too.',
  category: 'Industry regulation',
  unit: 'standards',
  groups: {
    Administrative: {
      '164.308(a)(1)': 'Running a risk programme',
      '164.308(a)(2)': 'A named security lead',
      '164.308(a)(3)': 'Vetting and offboarding staff',
      '164.308(a)(4)': 'Approving data access',
      '164.308(a)(5)': 'Staff security education',
      '164.308(a)(6)': 'Handling incidents',
      '164.308(a)(7)': 'Backup and recovery planning',
      '164.308(a)(8)': 'Periodic security checks',
      '164.308(b)(1)': 'Assurances from partners',
    },
    Physical: {
      '164.310(a)(1)': 'Building entry limits',
      '164.310(b)': 'Rules for using computers',
      '164.310(c)': 'Physically protecting computers',
      '164.310(d)(1)': 'Moving and wiping media',
    },
    Technical: {
      '164.312(a)(1)': 'Only authorised system access',
      '164.312(b)': 'Recording system activity',
      '164.312(c)(1)': 'Preventing improper changes',
      '164.312(d)': 'Verifying who connects',
      '164.312(e)(1)': 'Protecting data in transit',
    },
    Organisational: {
      '164.314(a)(1)': 'Partner contract terms',
      '164.314(b)(1)': 'Group plan sponsor duties',
    },
    Documents: {
      '164.316(a)': 'Maintaining written rules',
      '164.316(b)(1)': 'Keeping records six years',
    },
  },
  topics: {
    '164.308(a)(1)': ['scanning', 'patching', 'remediation', 'application', 'logging', 'other'],
    '164.308(a)(6)': ['logging'],
    '164.308(a)(8)': ['scanning'],
    '164.312(a)(1)': ['exposure', 'authentication'],
    '164.312(b)': ['logging'],
    '164.312(c)(1)': ['application'],
    '164.312(d)': ['authentication', 'secrets'],
    '164.312(e)(1)': ['encryption'],
  },
  foremost: ['164.308(a)(1)', '164.308(a)(8)', '164.312(e)(1)'],
  shownByScans: ['164.312(e)(1)'],
};
