// How a server keeps a visitor from the page that was asked for.

export const DENIED = [401, 403, 407];
export const NOT_SERVED = [429, 502, 503, 504];

export const BLOCK_PAGE_TITLE =
  /^(?:just a moment|attention required|access denied|request (?:rejected|blocked))|captcha|verify (?:that )?you are (?:a )?human/i;
export const SIGN_IN_PATH = /(?:^|[/_.-])(?:log.?[io]n|sign.?in|sso|authorize)(?:$|[/_.;?-])/i;

export function leadsToSignIn(location: string): boolean {
  return SIGN_IN_PATH.test(location.split('?')[0] ?? '');
}
