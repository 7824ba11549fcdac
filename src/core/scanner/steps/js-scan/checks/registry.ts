import type { Check } from '../../../engine/check.js';
import type { Script } from '../script.js';
import { exposedCredential } from './exposed-credential.js';
import { libraryVersion } from './library-version.js';
import { unsafeRedirect } from './unsafe-redirect.js';
import { unsafeSink } from './unsafe-sink.js';

/** These need no syntax tree. */
export const TEXT_CHECKS: readonly Check<Script>[] = [exposedCredential, libraryVersion];

export const SCRIPT_CHECKS: readonly Check<Script>[] = [...TEXT_CHECKS, unsafeSink, unsafeRedirect];

export { exposedSourceMap } from './exposed-source-map.js';
