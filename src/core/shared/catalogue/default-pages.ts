import type { PAGE_LIMITS, PageId } from './site.js';

const BLANK = { title: '', description: '', content: '', styles: '', seoTitle: '', seoDescription: '' };

/** What each page says until an admin changes it. */
export const DEFAULT_PAGES: Record<PageId, Record<keyof typeof PAGE_LIMITS, string>> = {
  index: {
    ...BLANK,
    title: 'Every finding comes with its proof.',
    description:
      'Parapet scans your sites, APIs and hosts, shows exactly what it saw, and follows each flaw until a ' +
      'retest shows it gone. What it could not test is never shown as clean.',
  },
  dashboard: BLANK,
  pricing: {
    ...BLANK,
    title: 'A plan for each size of job',
    description:
      'A plan sets which steps you may run, and how many targets a month. This server takes no payments.',
  },
  features: {
    ...BLANK,
    title: 'From an open port to a verified fix',
    description:
      'The steps share what they discover, so one scan covers the network, the application and its scripts.',
  },
};
