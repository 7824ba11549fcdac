import * as z from 'zod';
import { addsSlash } from '../../web/pages/folders.js';
import type { Page } from '../../web/pages/page.js';

/** From the most promising to the least. `unlinked` is a real folder that content discovery found. */
export const folderKindSchema = z.enum(['root', 'unlinked', 'real', 'virtual', 'static']);
export type FolderKind = z.infer<typeof folderKindSchema>;

const STATIC_FOLDER =
  /\/(?:assets?|static|css|styles?|js|scripts?|img|images?|icons?|fonts?|themes?|locales?|vendor|node_modules)\//i;
const SERVED_FILE = /\.(?:php\d?|aspx?|jsp|cfm|cgi|pl|s?html?|txt)$/i;

/** What a page shows of a folder in its path. */
export function kindOfFolder(folder: string, page: Page): FolderKind {
  const { pathname } = new URL(folder);
  if (pathname === '/') return 'root';
  const isAsset = page.isSuccess && ['css', 'script', 'binary'].includes(page.kind);
  if (isAsset || STATIC_FOLDER.test(pathname)) return 'static';
  if (!showsRealFolder(page)) return 'virtual';
  return page.context.isUnlinked ? 'unlinked' : 'real';
}

function showsRealFolder({ url, status, response }: Page): boolean {
  // A web server sends a page of its own with this redirect. An application's router rarely does.
  if (addsSlash(response)) return response.body.length > 0;
  const isClosed = status === 401 || status === 403 || (status === 200 && response.body.length === 0);
  return url.pathname.endsWith('/') ? isClosed : SERVED_FILE.test(url.pathname);
}
