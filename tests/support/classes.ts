import type { HttpRequest } from '../../src/core/platform/net/http-message.js';
import { LinkFacts } from '../../src/core/platform/net/writes/link-facts.js';
import { READS_ONLY, WritePolicy } from '../../src/core/platform/net/writes/policy.js';

/** The gate's reason code for a request, or `read`. Nothing is sent. */
export function classOf(
  path: string,
  { isSignedIn = false, ...rest }: Partial<HttpRequest> & { isSignedIn?: boolean } = {},
): string {
  const request = { url: new URL(path, 'http://lab.invalid'), ...rest };
  return new WritePolicy(READS_ONLY, new LinkFacts()).classify(request, isSignedIn).write ?? 'read';
}
