import type { StepId } from '../../shared/catalogue/steps.js';
import type { Plan } from '../engine/plan.js';
import { runsStep } from '../engine/plan.js';
import type { Step } from '../engine/step.js';
import { advancedRecon } from './advanced-recon/step.js';
import { aiStep } from './ai/step.js';
import { apiDiscovery } from './api-discovery/step.js';
import { apiSecurity } from './api-security/step.js';
import { CHECKS } from './checks.js';
import { cloudSecurity } from './cloud/step.js';
import { contentDiscovery } from './content-discovery/step.js';
import { githubRecon } from './github-recon/step.js';
import { jsScan } from './js-scan/step.js';
import { mobileSecurity } from './mobile-security/step.js';
import { networkPenetration } from './network/step.js';
import { osint } from './osint/step.js';
import { passiveRecon } from './passive-recon/step.js';
import { portScan } from './port-scan/step.js';
import { sslAnalysis } from './ssl-analysis/step.js';
import { subdomainScan } from './subdomain-scan/step.js';
import { vulnScan } from './vuln-scan/step.js';
import { webCrawl } from './web-crawl/step.js';
import { webSecurity } from './web-security/step.js';
import { xssScan } from './xss-scan/step.js';

export const STEPS: readonly Step[] = [
  passiveRecon,
  subdomainScan,
  osint,
  portScan,
  sslAnalysis,
  webCrawl,
  xssScan,
  vulnScan,
  webSecurity,
  apiDiscovery,
  apiSecurity,
  jsScan,
  contentDiscovery,
  githubRecon,
  mobileSecurity,
  networkPenetration,
  advancedRecon,
  cloudSecurity,
  aiStep(CHECKS),
];

/** What the chosen steps need, and what that needs in turn. */
export function supportingSteps(chosen: readonly StepId[]): StepId[] {
  const all = new Set(chosen);
  for (const id of all) {
    for (const needed of STEPS.find((step) => step.id === id)?.needs ?? []) all.add(needed);
  }
  return [...all].filter((id) => !chosen.includes(id));
}

export function stepsOf(plan: Plan): Step[] {
  return STEPS.filter(({ id }) => runsStep(plan, id));
}
