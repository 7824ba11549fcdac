import { analyse as analyseWith } from '../../src/core/scanner/analysis/analyse.js';
import { CHECKS } from '../../src/core/scanner/steps/checks.js';
import type { Report } from '../../src/core/shared/contracts/report.js';

export const analyse = (report: Report) => analyseWith(report, CHECKS);
