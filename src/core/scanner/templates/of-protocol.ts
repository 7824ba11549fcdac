import type { Unit } from '../engine/step.js';
import { userTemplatesOf, wantedSignatures } from './catalogue.js';
import { loadEntries, templateIndexOf, wantedEntries } from './feed/stored-templates.js';
import { protocolOf, type Signature } from './signature.js';

/** The user's and the feed's templates for names or for TLS. They are few, so none is chosen by product. */
export async function templatesOf(protocol: 'dns' | 'ssl', unit: Unit): Promise<Signature[]> {
  const { plan, onlyChecks } = unit;
  const own = userTemplatesOf(plan).signatures.filter((signature) => protocolOf(signature) === protocol);
  const usesFeed = onlyChecks !== undefined || plan.communityTemplates !== 'none';
  const entries = usesFeed ? wantedEntries(await templateIndexOf(unit), protocol, unit) : [];
  return [...wantedSignatures(own, unit), ...(await loadEntries(entries, unit))];
}
