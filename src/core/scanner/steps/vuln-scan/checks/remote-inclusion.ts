import { mediaTypeOf } from '../../../../platform/net/http-message.js';
import { type Attempt, type CallbackCheck, detectionOf } from './called-back.js';
import { findFetch, isExecuted, mayBeFetched } from './fetched-url.js';

export const remoteInclusion: CallbackCheck = {
  id: 'remote-file-inclusion',
  title: 'Remote file inclusion',
  description:
    "The server makes a file from a URL in this input part of its own page. An attacker's file then runs as code on the server, or as script in the site's name.",
  severity: 'critical',
  cwe: [98, 829],
  remediation:
    'Map the input to a fixed list of local files. Never include or import a location that comes from input.',
  topics: ['application'],
  fix: {
    action: 'Include only files from a fixed list',
    advice: {
      php: 'look the value up in an array of allowed files before include or require, and set allow_url_include = Off.',
      java: 'give no input to <c:import url>, or to a stream that is copied into the page. Look the value up in a map of allowed views.',
      aspnet:
        'look the value up in a dictionary of allowed views, and encode any remote text before it is written.',
    },
  },
  imported: { title: [/^remote file inclusion\b/i], rank: 11, cwe: [98] },
  needsListener: true,
  isFixedByRefusal: true,
  isHintedAt: mayBeFetched,
  triesFailingRequest: mayBeFetched,
  triesRejectingInput: mayBeFetched,

  async run(input, probe, isPatient) {
    const fetched = await findFetch(input, probe, isPatient);
    if (!fetched?.repeat) return undefined;
    if (isExecuted(fetched))
      return detectionOf(
        fetched,
        'ran the PHP at the URL in this input, and worked out its multiplication',
        probe,
      );
    if (![fetched.first, fetched.repeat].every(isEmbedded)) return undefined;
    return {
      ...detectionOf(fetched, 'served the markup at the URL in this input as its own', probe),
      severity: 'high',
    };
  },
};

function isEmbedded({ probed: { response, text }, callback: { reply } }: Attempt): boolean {
  return mediaTypeOf(response) === 'text/html' && text.includes(reply.markup);
}
