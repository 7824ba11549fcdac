import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { placesOfChromium } from '../../../src/core/platform/net/browser/find-chromium.js';
import { socketCapacity } from '../../../src/core/platform/net/socket-budget.js';

test("on Windows, Chrome and Edge are looked for in the user's programs and the system's", () => {
  const env = {
    LOCALAPPDATA: 'C:\\Users\\user\\AppData\\Local',
    ProgramFiles: 'C:\\Program Files',
    'ProgramFiles(x86)': 'C:\\Program Files (x86)',
  };
  expect(placesOfChromium('win32', env)).toEqual(
    expect.arrayContaining([
      'C:\\Users\\user\\AppData\\Local\\Google\\Chrome\\Application\\chrome.exe',
      'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
      'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
    ]),
  );
  expect(placesOfChromium('win32', {})).toEqual([]);
});

test("on macOS, the user's own applications count, after the path", () => {
  const places = placesOfChromium('darwin', { HOME: '/Users/user', PATH: '/opt/homebrew/bin' });
  expect(places[0]).toBe('/opt/homebrew/bin/chromium');
  expect(places).toContain('/Users/user/Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
  expect(places).toContain('/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge');
});

test.for(['linux', 'darwin', 'win32'] as const)('on %s, a named browser is the only one', (platform) => {
  const env = { PARAPET_CHROMIUM: 'mine', PATH: '/bin', ProgramFiles: 'C:\\Program Files' };
  expect(placesOfChromium(platform, env)).toEqual(['mine']);
});

test('Windows has no limit of open files to keep sockets under', () => {
  expect(socketCapacity('win32')).toBe(4096);
});

test.skipIf(process.platform === 'win32')(
  "on macOS, sockets are kept under the limit in Node's report",
  () => {
    expect(socketCapacity('darwin')).toBeCloseTo(socketCapacity(), -1);
    const report = vi.spyOn(process.report, 'getReport');
    report.mockReturnValue({ userLimits: { open_files: { soft: 2560 } } });
    expect(socketCapacity('darwin')).toBeGreaterThan(1400);
    expect(socketCapacity('darwin')).toBeLessThan(1536);
    report.mockReturnValue({ userLimits: { open_files: { soft: 'unlimited' } } });
    expect(socketCapacity('darwin')).toBe(4096);
  },
);

test('starting and the unit tests are plain commands, which any shell runs', () => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const name of ['start', 'prepare', 'build', 'test:unit', 'test:watch'])
    expect(scripts[name]).toMatch(/^(?:node|vitest) [\w ./-]+$/);
});
