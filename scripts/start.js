// "npm start": the dashboard on the demo scan, or the command given after "--".
import { ensureBuilt, ensureInstalled } from './checkout.js';

ensureInstalled();
ensureBuilt();

if (process.argv.length === 2) process.argv.push('dashboard', '--demo');
// npm moves to the package's folder; relative paths should mean what the user meant.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import('../bin/parapet.js');
