import type { ReactNode } from 'react';
import { Automation } from '../schedules/automation.js';
import { FeedsCard } from './feeds-card.js';
import { ModelCard } from './model-card.js';

export function AdvancedSettings(): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <Automation />
      <FeedsCard />
      <ModelCard />
    </div>
  );
}
