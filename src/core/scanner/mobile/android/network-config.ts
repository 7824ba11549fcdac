import { bounded, shown } from '../document.js';
import type { NetworkConfig, NetworkRule } from '../profile.js';
import type { Attributes } from './attributes.js';
import { childrenNamed, type Element } from './binary-xml.js';

const UNSET: NetworkRule = { allowsCleartext: null, trustsUserAuthorities: null };

/** `debug-overrides` is left out: it holds only for a debuggable app, which is reported as such. */
export function networkConfigOf(root: Element, file: string, read: Attributes): NetworkConfig {
  const ruleOf = (element: Element | undefined, inherited: NetworkRule): NetworkRule => {
    const [anchors] = childrenNamed(element, 'trust-anchors');
    const sources = childrenNamed(anchors, 'certificates').map(({ attributes }) => attributes.get('src'));
    return {
      allowsCleartext: read.flag(element, 'cleartextTrafficPermitted') ?? inherited.allowsCleartext,
      trustsUserAuthorities: anchors ? sources.includes('user') : inherited.trustsUserAuthorities,
    };
  };
  const domainsUnder = (parent: Element, inherited: NetworkRule): NetworkConfig['domains'] =>
    childrenNamed(parent, 'domain-config').flatMap((config) => {
      const rule = ruleOf(config, inherited);
      const own = childrenNamed(config, 'domain').map(({ text }) => ({ ...rule, name: shown(text.trim()) }));
      return [...own, ...domainsUnder(config, rule)];
    });

  return {
    file: shown(file),
    base: ruleOf(childrenNamed(root, 'base-config')[0], UNSET),
    domains: bounded(domainsUnder(root, UNSET), 'domains in its network security config'),
  };
}
