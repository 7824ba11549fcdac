import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';
import { usePracticeScan } from './use-practice-scan.js';

export function PracticeButton(): ReactNode {
  const { start, isPending } = usePracticeScan();
  return (
    <ui.Button icon={FlaskConical} busy={isPending} onClick={start}>
      Run the practice scan
    </ui.Button>
  );
}
