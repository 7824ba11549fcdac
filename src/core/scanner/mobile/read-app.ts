import { onAbort } from '../../shared/support/abort.js';
import { ParapetError } from '../../shared/support/errors.js';
import { knownFileProblem } from '../../shared/support/file-errors.js';
import { printable, safeFileName } from '../../shared/support/text.js';
import { MANIFEST } from './android/entries.js';
import { readApk } from './android/read-apk.js';
import { Archive } from './archive.js';
import { appFoldersIn, readIpa } from './ios/read-ipa.js';
import { APP_LIMITS, BadApp } from './limits.js';
import type { App } from './profile.js';
import { AppSearch } from './search/search.js';

export interface AppFile {
  /** For messages. The platform is never told from it. */
  name: string;
  /** Chosen by whoever runs this process, and never by a remote user. */
  path: string;
}

/** Reads all that a scan needs of an APK or IPA, or refuses it. */
export async function readApp({ name, path }: AppFile, signal?: AbortSignal): Promise<App> {
  const file = safeFileName(name);
  const stop = new AbortController();
  const outOfTime = new BadApp(`reading it took more than ${APP_LIMITS.seconds} s`);
  const timer = setTimeout(() => stop.abort(outOfTime), APP_LIMITS.seconds * 1000);
  const stopListening = signal && onAbort(signal, () => stop.abort(signal.reason));
  try {
    return await Archive.with(path, stop.signal, async (archive) => {
      const settings = await settingsOf(archive);
      const searched = await new AppSearch(
        archive,
        stop.signal,
        () => stop.signal.reason === outOfTime,
      ).run();
      const searchGap = ('searchGap' in settings && settings.searchGap) || searched.searchGap;
      return { ...settings, ...searched, searchGap, file };
    });
  } catch (error) {
    const problem = problemOf(error);
    throw problem ? new ParapetError(`${file} cannot be scanned: ${printable(problem)}.`) : error;
  } finally {
    clearTimeout(timer);
    stopListening?.();
  }
}

function settingsOf(archive: Archive): ReturnType<typeof readApk> | ReturnType<typeof readIpa> {
  if (archive.has(MANIFEST)) return readApk(archive);
  const [folder, another] = appFoldersIn(archive);
  if (another) throw new BadApp('it holds more than one app');
  if (folder) return readIpa(archive, folder);
  if (archive.has(`base/manifest/${MANIFEST}`))
    throw new BadApp('it is an app bundle. Make an APK of it with "bundletool build-apks --mode=universal"');
  if (archive.names.some((name) => name.endsWith('.apk')))
    throw new BadApp('it is a set of APKs. Scan the base APK in it');
  throw new BadApp(`it holds neither ${MANIFEST} nor Payload/*.app/Info.plist, so it is no APK or IPA`);
}

function problemOf(error: unknown): string | undefined {
  if (error instanceof BadApp) return error.message;
  // Resources are looked up lazily, so damage to their table shows late.
  return error instanceof RangeError ? 'its resources are damaged' : knownFileProblem(error);
}
