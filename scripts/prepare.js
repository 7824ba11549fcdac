// npm runs this after "npm install", before "npm pack", and when installing from a git URL.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuilt, ensureInstalled, isBuilt, root } from './checkout.js';

// A global install from git comes without the build tools.
if (!isBuilt() && !existsSync(join(root, 'node_modules/esbuild'))) ensureInstalled();
ensureBuilt();
