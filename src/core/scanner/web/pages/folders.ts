import { type ResponseHead, redirectOf } from '../../../platform/net/http-message.js';
import type { Page } from './page.js';

/** How servers say that a name is a folder. */
export function addsSlash(head: ResponseHead): boolean {
  return redirectOf(head)?.pathname === `${head.url.pathname}/`;
}

/** The folder that a target names, if this page is one. `/shop` names `/shop/`, and so does `/shop/index.php`. */
export function targetFolderOf({ url, context }: Page): string | undefined {
  const isLedToWithinSite = context.foundOn !== null && new URL(context.foundOn).origin === url.origin;
  if (!context.isStart || isLedToWithinSite) return undefined;
  const isBareName = context.foundOn === null && /\/[^/.]+$/.test(url.pathname);
  return isBareName ? `${url.origin}${url.pathname}/` : new URL('.', url).href;
}

/** The folders that a page shows to exist, from the root down. */
export function foldersOf({ url, status, response }: Page): string[] {
  if (status >= 400 && status !== 401 && status !== 403) return [];
  const names = url.pathname.split('/').slice(0, addsSlash(response) ? undefined : -1);
  return names.map((_, index) => `${url.origin}${names.slice(0, index + 1).join('/')}/`);
}
