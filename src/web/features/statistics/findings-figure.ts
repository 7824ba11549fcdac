import type { ReactNode } from 'react';
import type { Statistics } from '../../../core/shared/contracts/index.js';

/** A tile's count of findings and its note. Where nothing was tested, a zero would read as clean. */
export function findingsFigure(
  { risk_score }: Pick<Statistics, 'risk_score'>,
  value: number,
  note: string,
): { value: ReactNode; note: string } {
  return risk_score === null ? { value: '–', note: 'Not tested yet' } : { value, note };
}
