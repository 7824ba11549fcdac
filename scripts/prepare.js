// npm runs this after "npm install", before "npm pack", and when installing from a git URL.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuilt, ensureInstalled, markInstalled, root } from './checkout.js';

const hasBuildTools = existsSync(join(root, 'node_modules/esbuild'));
if (!hasBuildTools) ensureInstalled();
else if (['install', 'ci'].includes(process.env.npm_command)) markInstalled();
ensureBuilt();
