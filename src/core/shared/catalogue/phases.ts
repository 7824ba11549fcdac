import type { StepId } from './steps.js';

/** The five phases that a live view groups the steps into. Steps of different phases may run side by side. */
export const PHASES: Readonly<Record<string, readonly StepId[]>> = {
  Discovery: [
    'passive_recon',
    'subdomain_scan',
    'osint_intelligence',
    'github_recon',
    'web_crawl',
    'content_discovery',
    'api_endpoint_discovery',
  ],
  'Port Scan': ['port_scan'],
  'Service Detection': ['port_scan', 'ssl_analysis', 'advanced_recon'],
  'Vulnerability Assessment': [
    'js_scan',
    'api_security',
    'web_security_advanced',
    'network_penetration',
    'cloud_security',
    'mobile_security',
    'ai',
  ],
  Verification: ['xss_scan', 'vuln_scan'],
};
