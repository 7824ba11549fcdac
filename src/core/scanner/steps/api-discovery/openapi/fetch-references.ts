import { decodeFile } from '../../../../shared/readers/decode-file.js';
import { ParapetError } from '../../../../shared/support/errors.js';
import type { Unit } from '../../../engine/step.js';
import { fetchDocument, isSuccess } from '../../../web/api/fetch.js';
import { isInScope } from '../../../web/crawl/frontier.js';
import { isPathFailure } from '../../../web/probing/requester.js';
import { isReadable } from '../../../web/probing/sender.js';
import { BOUNDS } from '../bounds.js';
import type { Bundle } from './bundle.js';

/** Fetches the documents in scope that a description refers to. One that cannot be had shows as a `$ref` left unread. */
export async function fetchReferences(bundle: Bundle, foundOn: string | null, unit: Unit): Promise<void> {
  let bytes = 0;
  for (
    let url = bundle.takeWanted(/^http/);
    url && bytes < BOUNDS.referredBytes;
    url = bundle.takeWanted(/^http/)
  ) {
    if (!isInScope(url, foundOn, unit) || !isReadable(url, unit)) continue;
    try {
      const response = await fetchDocument(url, unit);
      bytes += response.body.length;
      if (isSuccess(response) && !response.cut) bundle.addText(url, decodeFile(response.body), url.href);
    } catch (error) {
      if (!isPathFailure(error) && !(error instanceof ParapetError)) throw error;
    }
  }
}
