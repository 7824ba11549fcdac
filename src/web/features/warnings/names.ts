import type { WarningType } from '../../../core/shared/contracts/index.js';
import { sentenceCase } from '../../support/format.js';

export function nameOfWarningType(type: WarningType): string {
  return type === 'kev_match' ? 'KEV match' : sentenceCase(type);
}
