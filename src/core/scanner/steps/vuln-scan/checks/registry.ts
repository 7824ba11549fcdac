import { commandInjection } from './command.js';
import { pathTraversal } from './path-traversal.js';
import { sqlInjection } from './sql.js';
import { templateInjection } from './template.js';
import { timedCommandInjection, timedSqlInjection } from './timing.js';

export const INPUT_CHECKS = [sqlInjection, pathTraversal, templateInjection, commandInjection];
/** These run afterwards, where the others found nothing. */
export const TIMING_CHECKS = [timedSqlInjection, timedCommandInjection];
