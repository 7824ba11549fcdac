import type { StepId } from './steps.js';
import type { Tier } from './tiers.js';

export interface Preset {
  id: string;
  name: string;
  steps: readonly StepId[];
  tierRequired: Tier;
}

export const PRESETS: readonly Preset[] = [
  {
    id: 'basic',
    name: 'Basic Reconnaissance',
    steps: ['passive_recon', 'web_crawl', 'port_scan'],
    tierRequired: 'Free',
  },
  {
    id: 'vulnerability',
    name: 'Vulnerability Assessment',
    steps: ['port_scan', 'vuln_scan', 'ssl_analysis'],
    tierRequired: 'Professional',
  },
  {
    id: 'web',
    name: 'Web Application Test',
    steps: ['web_crawl', 'js_scan', 'xss_scan'],
    tierRequired: 'Professional',
  },
];

export const SCAN_TYPES = {
  quick: ['passive_recon'],
  deep: ['passive_recon', 'web_crawl', 'port_scan', 'ssl_analysis', 'advanced_recon'],
  web: ['web_crawl', 'js_scan', 'xss_scan', 'api_security', 'web_security_advanced'],
  vuln: ['port_scan', 'vuln_scan', 'ssl_analysis', 'network_penetration'],
} as const satisfies Record<string, readonly StepId[]>;

export type ScanType = keyof typeof SCAN_TYPES;

export const SCAN_TYPE_IDS = Object.keys(SCAN_TYPES) as ScanType[];

/** Finds a preset by its id or its name, however the words are joined. */
export function findPreset(name: string): Preset | undefined {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
  return PRESETS.find((preset) => [preset.id, letters(preset.name)].includes(letters(name)));
}
