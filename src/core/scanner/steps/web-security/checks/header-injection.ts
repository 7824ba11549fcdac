import { headerValue, isRedirect } from '../../../../platform/net/http-message.js';
import { MARKER_PREFIX, newMarker } from '../../../web/pages/marker.js';
import type { InputCheck } from '../../../web/probing/probe.js';
import { seemsADestination, sendForeignUrl, staysOnPage } from '../foreign-origin.js';

export const headerInjection: InputCheck = {
  id: 'crlf-injection',
  title: 'HTTP header (CRLF) injection',
  description:
    'A line break in this input starts a new header, so an attacker can set cookies or split the response.',
  severity: 'medium',
  cwe: [113, 93],
  remediation: 'Refuse or percent-encode line breaks in any value that is written to a header.',
  topics: ['application'],
  fix: {
    action: 'Keep line breaks out of headers',
    advice: {
      nginx: 'if it builds the header or redirect, use $request_uri, not the decoded $uri or $document_uri.',
    },
  },
  imported: { cwe: [113] },

  triesRejectingInput: seemsADestination,
  triesFailingRequest: seemsADestination,

  async run(input, probe) {
    if (await staysOnPage(input, probe)) return undefined;
    const { value } = input;
    const { response: opening } = await sendForeignUrl(probe);
    const mayReach = JSON.stringify(opening.headers).includes(MARKER_PREFIX) || isRedirect(opening);
    if (!mayReach && !seemsADestination(input)) return undefined;

    const plain = newMarker();
    const control = await probe.sendWithoutFollowing(value + plain);
    if (!JSON.stringify(control.response.headers).includes(plain)) return undefined;

    for (const lineBreak of ['\r\n', '\n']) {
      const attempt = async (name = `x-${newMarker()}`) => {
        const { response } = await probe.sendWithoutFollowing(`${value}${lineBreak}${name}: 1`);
        return headerValue(response, name) === undefined ? undefined : { response };
      };
      const first = await attempt();
      const repeat = first && (await attempt());
      if (!first || !repeat) continue;
      return probe.found({
        summary: "The response has a header of the probe's own making",
        exhibits: [first, { response: control.response }, repeat],
      });
    }
    return undefined;
  },
};
