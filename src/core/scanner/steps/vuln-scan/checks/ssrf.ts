import { skipsCheck } from '../../../engine/plan.js';
import { type CallbackCheck, detectionOf } from './called-back.js';
import { findFetch, isExecuted, mayBeFetched } from './fetched-url.js';
import { remoteInclusion } from './remote-inclusion.js';

export const ssrf: CallbackCheck = {
  id: 'ssrf',
  title: 'Server-side request forgery (SSRF)',
  description:
    'The server requests a URL that this input names, so an attacker can reach what only the server can: its own ports, the internal network and cloud metadata.',
  severity: 'high',
  cwe: [918],
  remediation:
    'Request only hosts from a fixed list. If users must name any host, resolve it, refuse loopback, private and link-local addresses, connect to the address that was checked, and do so again for each redirect.',
  topics: ['application'],
  fix: {
    action: 'Restrict the URLs that the server requests',
    advice: {
      node: "compare new URL(value).origin with a fixed list, and pass redirect: 'manual' to fetch().",
      wordpress: 'use wp_safe_remote_get(), which refuses local and private addresses.',
      php: "compare parse_url()'s scheme, host and port with a fixed list, and leave CURLOPT_FOLLOWLOCATION off.",
      python:
        "compare urlsplit()'s scheme, hostname and port with a fixed list, and pass allow_redirects=False.",
      java: "compare the URI's scheme, host and port with a fixed list, and build the client with Redirect.NEVER.",
      aspnet: "check the address in SocketsHttpHandler's ConnectCallback, and set AllowAutoRedirect = false.",
      ruby: "compare URI.parse's scheme, host and port with a fixed list, and give no input to URI.open.",
      go: "refuse internal addresses in net.Dialer's Control function, which sees each connection.",
    },
  },
  imported: { title: [/^(?:blind )?(?:server[ -]side request forgery|SSRF)\b/i], rank: 11, cwe: [918] },
  needsListener: true,
  isFixedByRefusal: true,
  isHintedAt: mayBeFetched,
  triesFailingRequest: mayBeFetched,
  triesRejectingInput: mayBeFetched,

  async run(input, probe, isPatient) {
    const fetched = await findFetch(input, probe, isPatient);
    if (!fetched) return undefined;
    const isReportedAsWorse =
      isExecuted(fetched) && !probe.isRetest && !skipsCheck(probe.unit.plan, remoteInclusion.id);
    if (isReportedAsWorse) return undefined;
    if (fetched.call.protocol === 'http')
      return detectionOf(fetched, 'requested the URL in this input', probe);
    // An application that checks an address before it connects looks the name up too.
    const lookedUp = detectionOf(fetched, 'looked up the host in this input, and no request followed', probe);
    return { ...lookedUp, severity: 'medium', confidence: 'likely' };
  },
};
