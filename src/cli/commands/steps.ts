import { printListing } from '../output/listing.js';
import type { Flags } from '../support/options.js';
import { callInProject } from '../workspace/open.js';

export async function listSteps(_: string[], flags: Flags): Promise<void> {
  const { steps } = await callInProject(flags, 'listSteps', {});
  return printListing(flags, {
    items: steps,
    columns: {
      Id: ({ id }) => id,
      Name: ({ name }) => name,
      Tier: ({ tierRequired, locked }) => (locked ? `${tierRequired}+ Required` : tierRequired),
      Description: ({ description }) => description,
    },
  });
}
