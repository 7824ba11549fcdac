import { truncate } from '../../../shared/support/text.js';
import { bannerKindsOf } from '../../intel/fingerprints.js';
import type { Knowledge } from '../../intel/knowledge.js';
import { softwareOf } from '../../intel/software.js';
import type { Identity } from '../../protocols/identify.js';

/** An imported fingerprint knows a banner better than our general patterns do. */
export async function withFingerprints(identity: Identity, knowledge: Knowledge): Promise<Identity> {
  const { service, banner, product, version } = identity;
  const known = banner === null ? undefined : await knowledge.recognise(bannerKindsOf(service), banner);
  if (!known) return identity;
  const isSame = product !== null && softwareOf(product, version, '').name === known.name;
  const stated = known.version ?? (isSame ? version : null);
  return { ...identity, product: truncate(known.name, 80), version: stated && truncate(stated, 40) };
}
