/** The dashboard's pages. The server answers each with the application, so that reloading works. */
export const PAGE_PATHS = [
  '/',
  '/features',
  '/pricing',
  '/auth',
  '/join',
  '/sso/:provider',
  '/team',
  '/dashboard',
  '/account',
  '/admin',
  '/scan',
  '/scanner',
  '/scans',
  '/findings',
  '/report',
  '/security-findings',
  '/security-warnings',
  '/assets',
  '/asset-monitoring',
  '/results',
  '/results/:id',
] as const;

export type PagePath = (typeof PAGE_PATHS)[number];
