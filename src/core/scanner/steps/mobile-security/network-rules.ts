import type { AndroidApp, NetworkRule } from '../../mobile/profile.js';

/** The device itself, and the developer's machine as the emulators see it. */
const OWN_DEVICE = /^(?:localhost|127\.0\.0\.1|::1|ip6-localhost|10\.0\.[23]\.2)$/i;

export function isOwnDevice(name: string): boolean {
  return OWN_DEVICE.test(name);
}

export function usesNetwork({ permissions }: AndroidApp): boolean {
  return permissions.includes('android.permission.INTERNET');
}

/** The domains for which the network security config turns a rule on. */
export function domainsWith({ networkConfig }: AndroidApp, rule: keyof NetworkRule): string[] {
  const domains = networkConfig?.domains ?? [];
  return domains.filter((domain) => domain[rule] && !isOwnDevice(domain.name)).map(({ name }) => name);
}
