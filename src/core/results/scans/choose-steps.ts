import type { Target } from '../../platform/net/target.js';
import { invitesRecon, isDomainName } from '../../scanner/engine/domains.js';
import { lineOf, MESSAGES, tierMessage } from '../../shared/catalogue/messages.js';
import { findPreset, PRESETS, SCAN_TYPES } from '../../shared/catalogue/presets.js';
import { findStepId, STEP_CATALOGUE, STEP_IDS, type StepId } from '../../shared/catalogue/steps.js';
import { type Tier, tierAllows } from '../../shared/catalogue/tiers.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { ParapetError, TierError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';

export interface StepChoice {
  steps: StepId[];
  /** Whether the user asked for a port scan, as opposed to getting one by default. */
  asksForPorts: boolean;
  /** Likewise for reconnaissance. */
  asksForRecon: boolean;
}

type StepRequest = Pick<ScanRequest, 'steps' | 'type' | 'preset' | 'ports' | 'subdomains'>;

const PUBLIC_RECON: readonly StepId[] = [
  'passive_recon',
  'subdomain_scan',
  'osint_intelligence',
  'github_recon',
];

const AVAILABLE = `Available steps: ${STEP_IDS.join(', ')}.`;

export function chooseSteps(wanted: StepRequest, targets: readonly Target[], tier: Tier): StepChoice {
  if ([wanted.steps, wanted.type, wanted.preset].filter((way) => way !== undefined).length > 1) {
    throw new ParapetError('Choose the steps in one way: --steps, --type or --preset.');
  }
  const asked = askedSteps(wanted);
  const hasPorts = wanted.ports !== undefined;
  if (!asked) {
    const wantsPorts = hasPorts || targets.some(({ kind }) => kind !== 'url');
    const isAllowed = (id: StepId): boolean => tierAllows(tier, STEP_CATALOGUE[id].tierRequired);
    // Where the tier has nothing else, reconnaissance is what a scan of a URL means.
    const isAllThereIs = STEP_IDS.filter(isAllowed).every((id) => PUBLIC_RECON.includes(id));
    const hasList = (wanted.subdomains ?? []).length > 0;
    const asksForRecon = hasList || (isAllThereIs && targets.some(hasDomainName));
    const wantsRecon = asksForRecon || targets.some(invitesRecon);
    const fitting = STEP_IDS.filter((id) => id !== 'port_scan' || wantsPorts).filter(
      (id) => wantsRecon || !PUBLIC_RECON.includes(id),
    );
    const steps = fitting.filter(isAllowed);
    if (steps.length === 0) for (const id of fitting) assertTier(id, tier);
    return { steps, asksForPorts: hasPorts, asksForRecon };
  }

  const steps = STEP_IDS.filter((id) => asked.includes(id));
  for (const id of steps) assertTier(id, tier);
  const asksForRecon = steps.some((id) => PUBLIC_RECON.includes(id));
  return { steps, asksForPorts: hasPorts || steps.includes('port_scan'), asksForRecon };
}

function hasDomainName(target: Target): boolean {
  return target.kind !== 'range' && isDomainName(target.host);
}

function askedSteps({ steps, type, preset }: StepRequest): readonly StepId[] | undefined {
  if (type) return SCAN_TYPES[type];
  if (preset !== undefined) {
    const found = findPreset(preset);
    if (found) return found.steps;
    const names = PRESETS.map(({ id }) => id).join(', ');
    throw new ParapetError(`There is no preset "${truncate(preset, 60)}". Presets: ${names}.`);
  }
  if (steps?.length === 0) {
    throw new ParapetError(lineOf(MESSAGES.noSteps));
  }
  return steps?.map((name) => {
    const id = findStepId(name);
    if (!id) throw new ParapetError(`There is no step "${truncate(name, 60)}". ${AVAILABLE}`);
    return id;
  });
}

export function assertTier(id: StepId, tier: Tier): void {
  const required = STEP_CATALOGUE[id].tierRequired;
  if (!tierAllows(tier, required)) throw new TierError(lineOf(tierMessage(required)));
}
