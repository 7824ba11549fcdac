import { logoOf } from '../../core/access/projects/engagement.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import type { Engagement } from '../../core/shared/contracts/report.js';
import { type Flags, textOf } from '../support/options.js';
import { readInput } from '../support/read-input.js';

/** The title-page details given by flags. An empty one clears what is stored. */
export async function engagementIn(flags: Flags): Promise<Partial<Engagement>> {
  const [client, tester, start, end, logo] = [
    flags.client,
    flags.tester,
    flags.start,
    flags.end,
    flags.logo,
  ].map((flag) => (flag === '' ? null : textOf(flag)));
  return {
    client,
    tester,
    start,
    end,
    logo: logo ? await logoOf(await readInput(logo, LIMITS.logoBytes)) : logo,
  };
}
