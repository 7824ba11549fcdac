// Imports no step or task, so that reading results does not load the scanner.
import type { StepId } from '../../shared/catalogue/steps.js';
import { danglingCname } from '../dns/dangling-cname.js';
import type { CheckCatalogue, CheckGuidance } from '../fixes/guidance.js';
import { END_OF_LIFE_GUIDANCE } from '../known-flaws/checks/end-of-life.js';
import { ADVISORY_GUIDANCE } from '../known-flaws/checks/known-vulnerability.js';
import { TEMPLATES_GUIDANCE } from '../templates/feed-names.js';
import { BUILT_IN_SIGNATURES } from '../templates/signatures/index.js';
import * as advancedRecon from './advanced-recon/checks/registry.js';
import * as apiSecurity from './api-security/checks/registry.js';
import * as cloud from './cloud/checks/registry.js';
import * as githubRecon from './github-recon/checks/registry.js';
import * as jsScan from './js-scan/checks/registry.js';
import * as mobileSecurity from './mobile-security/checks/registry.js';
import * as network from './network/checks/registry.js';
import * as osint from './osint/checks/registry.js';
import * as portScan from './port-scan/checks/registry.js';
import * as sslAnalysis from './ssl-analysis/checks/registry.js';
import * as vulnScan from './vuln-scan/checks/registry.js';
import * as webCrawl from './web-crawl/checks/registry.js';
import * as webSecurity from './web-security/checks/registry.js';
import * as xssScan from './xss-scan/checks/registry.js';

/** All that a step's `checks/registry.ts` exports is a check or a list of checks. */
type Registry = Record<string, CheckGuidance | readonly CheckGuidance[]>;

const REGISTRIES: readonly [StepId, Registry][] = [
  ['subdomain_scan', { danglingCname }],
  ['osint_intelligence', osint],
  ['port_scan', portScan],
  ['ssl_analysis', sslAnalysis],
  ['web_crawl', webCrawl],
  [
    'vuln_scan',
    { ...vulnScan, BUILT_IN_SIGNATURES, ADVISORY_GUIDANCE, END_OF_LIFE_GUIDANCE, TEMPLATES_GUIDANCE },
  ],
  ['xss_scan', xssScan],
  ['web_security_advanced', webSecurity],
  ['api_security', apiSecurity],
  ['js_scan', jsScan],
  ['github_recon', githubRecon],
  ['mobile_security', mobileSecurity],
  ['network_penetration', network],
  ['advanced_recon', advancedRecon],
  ['cloud_security', cloud],
];

export const CHECKS: CheckCatalogue = new Map(
  REGISTRIES.flatMap(([step, registry]) =>
    Object.values(registry)
      .flat()
      .map((check) => [check.id, { ...check, step }] as const),
  ),
);
