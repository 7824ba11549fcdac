import type { InputCheck } from '../http/probe.js';
import { findEscape } from './escape.js';

export const XSS_REMEDIATION =
  'Encode the value for the context in which it is written (HTML, attribute, script or URL), ' +
  "best through the template engine's automatic escaping. Allow only http and https in links.";

export const reflectedXss: InputCheck = {
  id: 'reflected-xss',
  title: 'Reflected cross-site scripting (XSS)',
  description:
    "The page writes this input back as markup or code, so a crafted link or form runs a script in its visitor's session.",
  severity: 'high',
  cwe: [79],
  remediation: XSS_REMEDIATION,

  async run({ operation }, probe) {
    // Where a write redirects, what shows there was stored.
    const show = (value: string) =>
      operation.method === 'GET' ? probe.send(value) : probe.sendWithoutFollowing(value);
    const proof = await findEscape(show, 'in the reply');
    return proof && probe.found(proof);
  },
};
