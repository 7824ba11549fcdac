import { MANUAL_SOURCE, OWN_SOURCE } from '../../../core/shared/contracts/index.js';

export function nameOfSource(source: string): string {
  if (source === OWN_SOURCE) return 'Scan';
  return source === MANUAL_SOURCE ? 'Manual' : source;
}
