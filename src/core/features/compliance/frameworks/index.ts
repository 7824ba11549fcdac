import type { Topic } from '../../../shared/catalogue/topics.js';
import type { FrameworkId, Priority } from '../../../shared/contracts/compliance.js';
import { NotFoundError } from '../../../shared/support/errors.js';
import { truncate } from '../../../shared/support/text.js';
import { ecc2024 } from './ecc-2024.js';
import { gdpr } from './gdpr.js';
import { hipaa } from './hipaa.js';
import { iso27001 } from './iso27001.js';
import { pciDss } from './pci-dss.js';
import { pdpl } from './pdpl.js';
import { samaCyber } from './sama-cyber.js';
import { soc2 } from './soc2.js';
import type { Standard } from './standard.js';

const vision2030: Standard = {
  name: 'Vision 2030 (summary)',
  description:
    "Saudi Arabia's development plan has no controls, audit or certificate. This sums up NCA ECC, PDPL and SAMA, and is left out of the overall score.",
  category: 'Summary',
  unit: 'requirements',
  groups: {},
  topics: {},
  foremost: [],
  summarises: ['ecc-2024', 'pdpl', 'sama-cyber'],
};

export const STANDARDS: Record<FrameworkId, Standard> = {
  soc2,
  iso27001,
  gdpr,
  hipaa,
  'pci-dss': pciDss,
  'ecc-2024': ecc2024,
  pdpl,
  'sama-cyber': samaCyber,
  vision2030,
};

/** A requirement, apart from any project. */
export interface Control {
  id: string;
  framework: FrameworkId;
  group: string;
  title: string;
  topics: readonly Topic[];
  priority: Priority;
  isShownByScans: boolean;
}

export function controlsOf(framework: FrameworkId): Control[] {
  const { groups, topics, foremost, shownByScans = [] } = STANDARDS[framework];
  return Object.entries(groups).flatMap(([group, titles]) =>
    Object.entries(titles).map(([id, title]) => ({
      id,
      framework,
      group,
      title,
      topics: topics[id] ?? [],
      priority: foremost.includes(id) ? 'high' : 'medium',
      isShownByScans: shownByScans.includes(id),
    })),
  );
}

/** Whatever the case and the spaces, so that `art. 32` is `Art.32`. */
export function findControl(framework: FrameworkId, given: string): Control {
  const plain = (id: string): string => id.replace(/\s/g, '').toLowerCase();
  const control = controlsOf(framework).find(({ id }) => plain(id) === plain(given));
  if (control) return control;
  throw new NotFoundError(
    `${STANDARDS[framework].name} has no requirement "${truncate(given, 40)}". See "parapet compliance ${framework}".`,
  );
}

/** Such as `SOC 2 CC6.7`. */
export function nameOfControl({ framework, id }: Pick<Control, 'framework' | 'id'>): string {
  return `${STANDARDS[framework].name} ${id}`;
}
