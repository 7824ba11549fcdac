import type { Tier } from './tiers.js';

export interface StepDefinition {
  name: string;
  description: string;
  tierRequired: Tier;
}

export const STEP_CATALOGUE = {
  passive_recon: {
    name: 'Passive Reconnaissance',
    description: 'DNS records, certificate logs and historical URLs, without contacting the target',
    tierRequired: 'Free',
  },
  subdomain_scan: {
    name: 'Subdomain Discovery',
    description: 'Names under the domain, from word lists, permutations and certificates',
    tierRequired: 'Free',
  },
  port_scan: {
    name: 'Port Scanning',
    description: 'Open TCP ports and the service, product and version on each',
    tierRequired: 'Starter',
  },
  ssl_analysis: {
    name: 'SSL/TLS Analysis',
    description: 'Certificates, protocol versions and cipher suites, with a grade',
    tierRequired: 'Starter',
  },
  web_crawl: {
    name: 'Web Crawling',
    description: 'Pages, forms and parameters, with checks of headers, cookies and content',
    tierRequired: 'Starter',
  },
  osint_intelligence: {
    name: 'OSINT Intelligence',
    description: 'Registration data, mail policies, DNSSEC and security contacts',
    tierRequired: 'Professional',
  },
  advanced_recon: {
    name: 'Advanced Reconnaissance',
    description: 'Technologies, CDN and WAF, virtual hosts and zone transfers',
    tierRequired: 'Professional',
  },
  github_recon: {
    name: 'GitHub Reconnaissance',
    description: 'Public code that mentions the domain',
    tierRequired: 'Professional',
  },
  content_discovery: {
    name: 'Content Discovery',
    description: 'Paths that nothing links to',
    tierRequired: 'Professional',
  },
  js_scan: {
    name: 'JavaScript Analysis',
    description: 'Endpoints, credentials, libraries and unsafe sinks in scripts',
    tierRequired: 'Professional',
  },
  api_endpoint_discovery: {
    name: 'API Endpoint Discovery',
    description: 'Operations from OpenAPI, GraphQL, Postman and HAR descriptions',
    tierRequired: 'Professional',
  },
  api_security: {
    name: 'API Security',
    description:
      "Operations that answer without their declared authentication, and users who can read one another's records",
    tierRequired: 'Professional',
  },
  xss_scan: {
    name: 'XSS Scanning',
    description: 'Reflected, stored and DOM cross-site scripting',
    tierRequired: 'Professional',
  },
  vuln_scan: {
    name: 'Vulnerability Scanning',
    description: 'Injection flaws, exposed files and consoles, and known flaws of software versions',
    tierRequired: 'Professional',
  },
  web_security_advanced: {
    name: 'Advanced Web Security',
    description: 'Redirects, CORS, CSP, CSRF, header injection and tokens',
    tierRequired: 'Professional',
  },
  network_penetration: {
    name: 'Network Service Checks',
    description: 'Read-only checks of databases, file shares and remote access',
    tierRequired: 'Professional',
  },
  cloud_security: {
    name: 'Cloud Security',
    description: 'Storage buckets, dangling cloud names and open orchestration APIs',
    tierRequired: 'Professional',
  },
  mobile_security: {
    name: 'Mobile Security',
    description: 'Settings, components and credentials of Android and iOS apps',
    tierRequired: 'Enterprise',
  },
  ai: {
    name: 'AI Risk Analysis',
    description: 'A risk score, an executive summary and ranked recommendations',
    tierRequired: 'Professional',
  },
} as const satisfies Record<string, StepDefinition>;

export type StepId = keyof typeof STEP_CATALOGUE;

export const STEP_IDS = Object.keys(STEP_CATALOGUE) as StepId[];

const STEP_ALIASES = new Map<string, StepId>([['ai_risk_analysis', 'ai']]);

/** The step that a typed name means, whatever its case and with hyphens for underscores. */
export function findStepId(name: string): StepId | undefined {
  const normal = name.trim().toLowerCase().replaceAll('-', '_');
  return STEP_ALIASES.get(normal) ?? STEP_IDS.find((id) => id === normal);
}
