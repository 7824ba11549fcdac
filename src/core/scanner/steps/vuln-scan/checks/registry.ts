import { argumentInjection } from './argument.js';
import { codeInjection } from './code.js';
import { commandInjection } from './command.js';
import { unvalidatedForward } from './forward.js';
import { ldapInjection } from './ldap.js';
import { nosqlOperatorInjection, nosqlScriptInjection } from './nosql.js';
import { pathTraversal } from './path-traversal.js';
import { remoteInclusion } from './remote-inclusion.js';
import { sqlInjection } from './sql.js';
import { ssrf } from './ssrf.js';
import { templateInjection } from './template.js';
import { timedCommandInjection, timedSqlInjection } from './timing.js';
import { unrestrictedUpload } from './upload.js';
import { xpathInjection } from './xpath.js';
import { xxe } from './xxe.js';

/** These show a flaw by a call to the listener. They come last, since a URL that cannot be reached may stall a request. */
export const CALLBACK_CHECKS = [xxe, remoteInclusion, ssrf];
export const INPUT_CHECKS = [
  sqlInjection,
  pathTraversal,
  unvalidatedForward,
  templateInjection,
  commandInjection,
  argumentInjection,
  nosqlOperatorInjection,
  nosqlScriptInjection,
  xpathInjection,
  ldapInjection,
  codeInjection,
  unrestrictedUpload,
  ...CALLBACK_CHECKS,
];
/** These run afterwards, where the others found nothing. */
export const TIMING_CHECKS = [timedSqlInjection, timedCommandInjection];
