import { shellQuote } from '../../../shared/support/text.js';
import type { Check, CheckInfo, Detection } from '../../engine/check.js';
import { MANIFEST } from '../../mobile/android/entries.js';
import { type AndroidApp, type App, type IosApp, placeOfApp } from '../../mobile/profile.js';

export interface Sign extends Pick<Detection, 'parameter' | 'severity' | 'confidence'> {
  /** The file in the app, or the component. */
  part: string;
  summary: string;
  command: string;
}

/** The finding belongs to the app's id: the next build may keep the same flaw in a file of another name. */
export function detectionIn(app: App, { part, summary, command, ...rest }: Sign): Detection {
  const build = app.version === null ? app.file : `${app.file} (version ${app.version})`;
  return {
    ...rest,
    location: `${placeOfApp(app)}/${part}`,
    cause: placeOfApp(app),
    evidence: { summary: `${build}: ${summary}`, exchanges: [], command },
  };
}

interface AppCheck extends CheckInfo {
  android?(app: AndroidApp): Sign[];
  ios?(app: IosApp): Sign[];
}

/** Makes a check that applies to each platform for which it has a function. */
export function appCheck({ android, ios, ...info }: AppCheck): Check<App> {
  return {
    ...info,
    appliesTo: ({ platform }) => ({ android, ios })[platform] !== undefined,
    judge(app) {
      const signs = app.platform === 'android' ? android?.(app) : ios?.(app);
      return (signs ?? []).map((sign) => detectionIn(app, sign));
    },
  };
}

export function inManifest(app: AndroidApp, word: string, file = MANIFEST): Pick<Sign, 'part' | 'command'> {
  const filter = word === '' ? '' : ` | grep -E ${shellQuote(word)}`;
  return { part: file, command: `aapt dump xmltree ${fileOf(app)} ${shellQuote(file)}${filter}` };
}

export function inInfoList(app: IosApp, word: string): Pick<Sign, 'part' | 'command'> {
  const list = unzipped(app, `${app.folder}/Info.plist`);
  return { part: 'Info.plist', command: `${list} | plutil -p - | grep -A8 ${word}` };
}

export function unzipped(app: App, entry: string): string {
  return `unzip -p ${fileOf(app)} ${shellQuote(entry.replace(/[[*?\\]|^-/g, '\\$&'))}`;
}

export function fileOf({ file }: App): string {
  return shellQuote(file.startsWith('-') ? `./${file}` : file);
}
