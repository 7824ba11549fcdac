import { type ResponseHead, redirectOf } from '../http-message.js';

export interface RedirectRules<Response> {
  maxHops: number;
  /** May throw, to end with an error. */
  mayFollow?(next: URL, from: Response): boolean;
  send(next: URL): Promise<Response>;
}

/** Follows redirects to HTTP URLs. It gives the last response, which is a redirect if that was not followed. */
export async function followRedirects<Response extends ResponseHead | undefined>(
  first: Response,
  { maxHops, mayFollow = () => true, send }: RedirectRules<Response>,
): Promise<Response> {
  let response = first;
  for (let hops = 0; response && hops < maxHops; hops++) {
    const next = redirectOf(response);
    if (!next || !/^https?:$/.test(next.protocol)) break;
    Object.assign(next, { hash: '', username: '', password: '' });
    if (!mayFollow(next, response)) break;
    response = await send(next);
  }
  return response;
}
