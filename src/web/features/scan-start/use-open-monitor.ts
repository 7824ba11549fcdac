import { useTransition } from 'react';
import { useNavigate } from 'react-router-dom';

/** The screen that started a scan stays until the next has rendered, and must not start another meanwhile. */
export function useOpenMonitor(): [open: (scanId: string) => void, isOpening: boolean] {
  const navigate = useNavigate();
  const [isOpening, startTransition] = useTransition();
  return [(scanId) => startTransition(() => navigate(`/scanner?scan=${scanId}`)), isOpening];
}
