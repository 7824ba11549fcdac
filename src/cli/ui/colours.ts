import type { Severity } from '../../core/shared/contracts/finding.js';
import { isActive, type ScanStatus } from '../../core/shared/contracts/scan.js';

const ORANGE = '#ff8700';

export const SEVERITY_COLOURS: Record<Severity, string> = {
  critical: 'red',
  high: ORANGE,
  medium: 'yellow',
  low: 'blueBright',
  info: 'gray',
};

export function colourOfStatus(status: ScanStatus): string {
  if (isActive(status)) return ORANGE;
  if (status === 'completed') return 'green';
  return status === 'partial_success' ? 'yellow' : 'red';
}
