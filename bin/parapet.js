#!/usr/bin/env node
import { existsSync } from 'node:fs';

const built = new URL('../dist/cli/main.js', import.meta.url);

if (existsSync(built)) {
  await import(built.href);
} else {
  console.error('Parapet is not built yet. Run "npm run build" in its folder.');
  process.exitCode = 1;
}
