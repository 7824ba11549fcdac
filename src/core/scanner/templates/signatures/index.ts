import { BACKUPS } from './backups.js';
import { CONFIGURATION } from './configuration.js';
import { CONSOLES } from './consoles.js';
import { DIAGNOSTICS } from './diagnostics.js';
import { LOGS } from './logs.js';
import { PROJECT_FILES } from './project-files.js';
import { SECRETS } from './secrets.js';
import { VERSION_CONTROL } from './version-control.js';

export const BUILT_IN_SIGNATURES = [
  ...VERSION_CONTROL,
  ...SECRETS,
  ...CONFIGURATION,
  ...PROJECT_FILES,
  ...BACKUPS,
  ...LOGS,
  ...DIAGNOSTICS,
  ...CONSOLES,
];
