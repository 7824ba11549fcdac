import { isHostLike } from '../../../platform/net/host-like.js';

const URL_HOST = /[a-z]{2}:[/\\]{2,}(?:[^\s/\\@]{0,100}@)?(\w[\w.-]*|\[[\da-f:.]+\])/gi;
const LOCAL_FILE_URL = /\b(?:file|php|zip|phar):[/\\]+/gi;
const NOBODY = /(?:^|\.)(?:invalid|test|example|localhost)$|^127(?:\.\d+){3}$/i;
const DOTTED_NAME = /(?<![\w.-])[.]*((?:[\w-]+\.)+[a-z]{2,})(?![\w-]|\.\w)/gi;
const IPV4_VALUE = /[=@]\/*((?:\d{1,3}\.){3}\d{1,3})(?![\d.])/g;
/** Services that record who calls them. Some of their names pass for a file's. */
const CALLBACK_DOMAINS = /interact\.sh|\boast\.[a-z]+|dnslog\.cn|ceye\.io/i;
const NEVER_A_FILE = /\.(?:com|org|net)$/i;
/** A name stands here as a host would: as a value, or after two slashes or an at sign. */
const BEFORE_A_HOST = /(?:[=@]|[/\\]{2})$/;

/** The first host in a decoded request that is not the target. A target that follows it would contact a foreign host. */
export function foreignHostIn(text: string): string | undefined {
  const hosts = [
    ...[...text.replace(LOCAL_FILE_URL, '/').matchAll(URL_HOST)].map(([, host = '']) => host),
    ...[...text.matchAll(IPV4_VALUE)].map(([, address = '']) => address),
    ...[...text.matchAll(DOTTED_NAME)].flatMap(({ 1: name = '', index }) => {
      const standsAsHost = BEFORE_A_HOST.test(text.slice(Math.max(0, index - 2), index)) && isHostLike(name);
      return standsAsHost || NEVER_A_FILE.test(name) ? [name] : [];
    }),
  ];
  return CALLBACK_DOMAINS.exec(text)?.[0] ?? hosts.find((host) => !NOBODY.test(host));
}
