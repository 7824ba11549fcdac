import { spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { homeFolder } from '../../core/platform/store/home.js';
import { escapeMarkup } from '../../core/results/formats/export/common/escape.js';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

/** Through a private file, since every user of the machine can read a command line, and the link signs in. */
export async function openInBrowser(link: string): Promise<void> {
  const opener =
    OPENERS[process.platform] ?? ((process.env.DISPLAY || process.env.WAYLAND_DISPLAY) && 'xdg-open');
  if (!opener) return;
  const file = join(homeFolder(), 'open-dashboard.html');
  await writeFile(file, `<!doctype html><meta http-equiv="refresh" content="0;url=${escapeMarkup(link)}">`, {
    mode: 0o600,
  });
  // The link is printed too, so a browser that does not start is no error. Its window is not to be hidden.
  spawn(opener, [file], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
