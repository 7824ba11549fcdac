export const DEFAULT_SITE_NAME = 'Parapet';

export const PAGE_IDS = ['index', 'dashboard', 'pricing', 'features'] as const;

export type PageId = (typeof PAGE_IDS)[number];

/** The pages that an admin can edit. `tab` is the browser's title until there is an SEO title. */
export const EDITED_PAGES = {
  index: { name: 'Home Page', path: '/', tab: 'Security scanning with proof' },
  dashboard: { name: 'Dashboard', path: '/dashboard', tab: 'Dashboard' },
  pricing: { name: 'Pricing', path: '/pricing', tab: 'Pricing' },
  features: { name: 'Features', path: '/features', tab: 'Features' },
} as const satisfies Record<PageId, { name: string; path: string; tab: string }>;

/** The maximum length of each field of a page. */
export const PAGE_LIMITS = {
  title: 120,
  description: 400,
  content: 20_000,
  styles: 20_000,
  seoTitle: 60,
  seoDescription: 160,
} as const;

export const MAINTENANCE = {
  title: 'Down for Maintenance',
  text: 'This site is being worked on, and only admins can use it. Please try again later.',
} as const;

export const ENROLMENT = {
  title: 'Two-Factor Sign-In Required',
  text: 'This server requires two-factor sign-in. Set it up in the dashboard to go on.',
} as const;

/** Without mail, a sign-up with a taken address changes nothing, and the sign-in that follows it fails. */
export const ADDRESS_TAKEN =
  'This address has an account already. Sign in to it, or ask an admin for a recovery link.';
