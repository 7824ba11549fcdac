import { STEP_CATALOGUE, STEP_IDS } from '../../core/catalogue/steps.js';
import { RUNNABLE_STEPS } from '../../core/steps/registry.js';
import { printListing } from '../listing.js';
import type { Flags } from '../options.js';

export function listSteps(_: string[], flags: Flags): Promise<void> {
  const ids = flags.all ? STEP_IDS : RUNNABLE_STEPS;
  return printListing(
    {
      items: ids.map((id) => ({ id, ...STEP_CATALOGUE[id], runnable: RUNNABLE_STEPS.includes(id) })),
      columns: {
        Id: ({ id }) => id,
        Name: ({ name }) => name,
        Tier: ({ tierRequired }) => tierRequired,
        Description: ({ description, runnable }) => (runnable ? description : 'Not in this version'),
      },
    },
    flags,
  );
}
