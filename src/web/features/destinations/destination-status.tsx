import type { ReactNode } from 'react';
import type { Destination } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';

const STATUS_TONES = {
  connected: 'success',
  syncing: 'medium',
  error: 'danger',
  disconnected: 'danger',
} as const;

export function DestinationStatus({ status, paused }: Destination): ReactNode {
  return <ui.StatusDot tone={STATUS_TONES[status]}>{paused ? 'Paused' : sentenceCase(status)}</ui.StatusDot>;
}
