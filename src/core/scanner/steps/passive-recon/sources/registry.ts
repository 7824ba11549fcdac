import { certSpotter } from './cert-spotter.js';
import { commonCrawl } from './common-crawl.js';
import { crtSh } from './crt-sh.js';
import type { ReconSource } from './source.js';
import { wayback } from './wayback.js';

export const SOURCES: readonly ReconSource[] = [crtSh, certSpotter, wayback, commonCrawl];
