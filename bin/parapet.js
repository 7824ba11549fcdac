#!/usr/bin/env node
// CommonJS, like the file it loads: starting Node's ES module loader would add a quarter to the time of --help.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const built = join(__dirname, '../dist/cli/main.cjs');

if (existsSync(built)) {
  require(built);
} else {
  console.error('Parapet is not built yet. Run "npm run build" in its folder.');
  process.exitCode = 1;
}
