import { bannerKindsOf } from '../../intel/fingerprints.js';
import type { Knowledge } from '../../intel/knowledge.js';
import { softwareOf } from '../../intel/software.js';
import { truncate } from '../../support/text.js';
import type { Identity } from './identify.js';

/** An imported fingerprint knows a banner better than our general patterns do. */
export async function withFingerprints(identity: Identity, knowledge: Knowledge): Promise<Identity> {
  const { service, banner, product, version } = identity;
  const known = banner === null ? undefined : await knowledge.recognise(bannerKindsOf(service), banner);
  if (!known) return identity;
  const isSame = product !== null && softwareOf(product, version, '').name === known.name;
  const stated = known.version ?? (isSame ? version : null);
  return { ...identity, product: truncate(known.name, 80), version: stated && truncate(stated, 40) };
}
