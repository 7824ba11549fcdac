import { lineOf, tierMessage } from '../../shared/catalogue/messages.js';
import { STEP_CATALOGUE, type StepId } from '../../shared/catalogue/steps.js';
import { type Tier, tierAllows } from '../../shared/catalogue/tiers.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { TierError } from '../../shared/support/errors.js';

type Use = [what: string, step: StepId, value: unknown];

/**
 * Each setting that only some steps use, with the one of those that needs the lowest tier.
 * A GitHub token is not among them: the command line sends it with every scan, unasked.
 */
function usesOf(request: ScanRequest, runs: readonly StepId[]): Use[] {
  const { identities = [] } = request;
  return [
    ['A JavaScript file', 'js_scan', request.js_files],
    ['An API description', 'api_endpoint_discovery', request.openapi],
    ['An API value', 'api_endpoint_discovery', Object.keys(request.api_values ?? {})],
    [
      'A word list',
      runs.includes('subdomain_scan') ? 'subdomain_scan' : 'content_discovery',
      request.wordlist,
    ],
    ['A template', runs.includes('ssl_analysis') ? 'ssl_analysis' : 'vuln_scan', request.templates],
    ['A community template', 'vuln_scan', request.all_templates],
    ['A callback address', 'vuln_scan', request.callback],
    ['A list of ports', 'port_scan', request.ports],
    ['A sign-in', 'web_crawl', request.login ?? request.storage_state ?? identities],
    ['A second identity', 'api_security', identities.slice(1)],
    ['Allowing writes', 'web_crawl', request.allow_writes || request.submit],
  ];
}

/** Refuses a file or setting that no step of the tier would use. The scan would cost its targets, and ignore it. */
export function assertTierUsesSettings(request: ScanRequest, runs: readonly StepId[], tier: Tier): void {
  for (const [what, step, value] of usesOf(request, runs)) {
    const { name, tierRequired } = STEP_CATALOGUE[step];
    const isGiven = Array.isArray(value) ? value.length > 0 : Boolean(value);
    if (isGiven && !tierAllows(tier, tierRequired))
      throw new TierError(`${lineOf(tierMessage(tierRequired))} ${what} is for the step ${name}.`);
  }
}
