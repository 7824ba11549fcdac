import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const MAC_APPLICATIONS = ['Chromium', 'Google Chrome', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Chromium/Application/chrome.exe',
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

/** `PARAPET_CHROMIUM` if it is set, else the first that is installed. Nothing is ever downloaded. */
export function findChromium(): string | undefined {
  return placesOfChromium(process.platform, process.env).find((path) => existsSync(path));
}

export function placesOfChromium(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[] {
  if (env.PARAPET_CHROMIUM) return [env.PARAPET_CHROMIUM];
  if (platform === 'win32') {
    const folders = [env.LOCALAPPDATA, env.ProgramFiles, env['ProgramFiles(x86)']];
    return WINDOWS_PROGRAMS.flatMap((program) =>
      folders.flatMap((folder) => (folder ? win32.join(folder, program) : [])),
    );
  }
  const folders = (env.PATH ?? '').split(posix.delimiter).filter(Boolean);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => posix.join(folder, name)));
  if (platform !== 'darwin') return onPath;
  const applications = MAC_APPLICATIONS.flatMap((name) =>
    ['/', env.HOME].flatMap((home) =>
      home ? posix.join(home, `Applications/${name}.app/Contents/MacOS/${name}`) : [],
    ),
  );
  return [...onPath, ...applications];
}
