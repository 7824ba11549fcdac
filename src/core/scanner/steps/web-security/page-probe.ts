import type { CheckInfo, Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import type { Page } from '../../web/pages/page.js';

/** A check of one page, which may ask for it again in other ways. */
export interface PageProbe extends CheckInfo {
  run(page: Page, unit: Unit): Promise<Detection | undefined>;
}
