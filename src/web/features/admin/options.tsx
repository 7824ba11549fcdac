import type { ReactNode } from 'react';
import { sentenceCase } from '../../support/format.js';

export function Options({ of }: { of: readonly string[] }): ReactNode {
  return of.map((value) => (
    <option key={value} value={value}>
      {sentenceCase(value)}
    </option>
  ));
}
