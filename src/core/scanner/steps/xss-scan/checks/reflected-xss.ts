import { markerFor } from '../../../web/pages/marker.js';
import type { InputCheck } from '../../../web/probing/probe.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { formShapeOf, isWrite } from '../../../web/requests/request-template.js';
import { findEscape } from '../escape.js';

export const XSS_REMEDIATION =
  'Encode the value for the context in which it is written (HTML, attribute, script or URL), ' +
  "best through the template engine's automatic escaping. Allow only http and https in links.";

/** A site may keep what a mere read sends it, as in a list of recent searches. This tells whose it was. */
export function markerOfRead({ operation: template, name }: InsertionPoint): string {
  return markerFor(`${formShapeOf(template)} ${name}`);
}

export const reflectedXss: InputCheck = {
  id: 'reflected-xss',
  title: 'Reflected cross-site scripting (XSS)',
  description:
    "The page writes this input back as markup or code, so a crafted link or form runs a script in its visitor's session.",
  severity: 'high',
  cwe: [79],
  remediation: XSS_REMEDIATION,

  async run(input, probe) {
    const { operation: template } = input;
    // Where a write redirects, what shows there was stored.
    const show = (value: string) =>
      template.method === 'GET' ? probe.send(value) : probe.sendWithoutFollowing(value);
    const proof = await findEscape(
      show,
      'in the response',
      isWrite(template) ? undefined : markerOfRead(input),
    );
    return proof && probe.found(proof);
  },
};
