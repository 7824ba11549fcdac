import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../components/button.js';
import { usePracticeScan } from './use-practice-scan.js';

export function PracticeButton(): ReactNode {
  const { start, isPending } = usePracticeScan();
  return (
    <Button icon={FlaskConical} busy={isPending} onClick={start}>
      Run the practice scan
    </Button>
  );
}
