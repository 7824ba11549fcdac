import { targetOf, WrittenUrl } from '../../../platform/net/written-url.js';
import { partsOf } from '../../web/pages/sibling.js';

export interface Control {
  url: URL;
  /** What sets it apart, for the evidence. */
  saying: string;
  /** Puts the real name back, so that a page that only echoes its path matches as the probe did. */
  unmask?(text: string): string;
}

/**
 * A request that differs only in what the template guessed: the last name of its path, or else its query.
 * The folder's own page guesses nothing, and has none, unless the match is only a remark.
 */
export function controlOf(url: URL, folder: URL, madeUp: string, isRemark = false): Control | undefined {
  const [path = '', query = ''] = targetOf(url).split(/(\?.*)/s);
  if (isRemark && path + query === folder.pathname)
    return { url: new URL(madeUp, folder), saying: 'a made-up page' };
  if (path === '/' || path === folder.pathname)
    return query
      ? { url: new WrittenUrl(url.origin, path), saying: 'the page without its query' }
      : undefined;

  // A server may take an encoded slash for one, and then the name is what follows it.
  const [, steps = '', name = ''] = /^(.*(?:%(?:25)*(?:2f|5c)|\\))(?=[^/]+$)(.*)$/is.exec(path) ?? [];
  const { before, stem, after } = partsOf({ pathname: steps ? `/${name}` : path });
  const start = steps ? steps + before.slice(1) : before;
  return {
    url: new WrittenUrl(url.origin, start + madeUp + after + query),
    saying: 'a made-up name beside it',
    unmask: (text) => text.replaceAll(madeUp, () => stem),
  };
}
