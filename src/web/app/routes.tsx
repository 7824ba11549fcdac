import { type ComponentType, lazy } from 'react';
import type { PagePath } from '../../core/shared/contracts/index.js';

export interface PageRoute {
  /** All but the public ones are shown inside the shell. */
  access: 'public' | 'user' | 'admin';
  Screen: ComponentType;
}

function page(access: PageRoute['access'], load: () => Promise<{ default: ComponentType }>): PageRoute {
  return { access, Screen: lazy(load) };
}

export const ROUTES: Partial<Record<PagePath, PageRoute>> = {
  '/': page('public', () => import('../features/landing/landing-page.js')),
  '/features': page('public', () => import('../features/landing/features-page.js')),
  '/pricing': page('public', () => import('../features/landing/pricing-page.js')),
  '/auth': page('public', () => import('../features/auth/auth-page.js')),
  '/join': page('public', () => import('../features/team/join-page.js')),
  '/sso/:provider': page('public', () => import('../features/sso/callback-page.js')),
  '/team': page('user', () => import('../features/team/team-page.js')),
  '/dashboard': page('user', () => import('../features/dashboard/dashboard-page.js')),
  '/account': page('user', () => import('../features/account/account-page.js')),
  '/admin': page('admin', () => import('../features/admin/admin-page.js')),

  // Scans and findings
  '/scan': page('user', () => import('../features/scan-start/scan-page.js')),
  '/scanner': page('user', () => import('../features/monitor/monitor-page.js')),
  '/scans': page('user', () => import('../features/scans/scans-page.js')),
  '/findings': page('user', () => import('../features/findings/findings-page.js')),
  '/report': page('user', () => import('../features/reports/report-page.js')),
  '/security-findings': page('user', () => import('../features/findings/security-findings-page.js')),
  '/security-warnings': page('user', () => import('../features/warnings/warnings-page.js')),
  '/assets': page('user', () => import('../features/assets/assets-page.js')),
  '/asset-monitoring': page('user', () => import('../features/monitoring/monitoring-page.js')),
  '/results': page('user', () => import('../features/results/results-page.js')),
  '/results/:id': page('user', () => import('../features/results/results-page.js')),
};
