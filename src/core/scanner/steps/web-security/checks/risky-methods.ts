import { headerValues } from '../../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../../shared/contracts/sign-in.js';
import { type Fix, forStack, ownAdvice } from '../../../fixes/fix.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import { newMarker } from '../../../web/pages/marker.js';
import type { PageProbe } from '../page-probe.js';

const UNUSED_METHODS: Fix = {
  action: 'Turn unused HTTP methods off',
  steps: ({ findings, parts, stack }) => [
    ...ownAdvice(findings),
    ...forStack(parts.includes('writes') ? stack : [], {
      nginx:
        'remove dav_methods, and put "limit_except GET POST { deny all; }" in locations that need no more.',
      apache:
        'set "Dav Off", and put "Require all denied" in <LimitExcept GET POST> for folders that need no more.',
      iis: 'remove the WebDAV module, and deny the methods under requestFiltering/verbs.',
      tomcat: 'set the readonly parameter of the DefaultServlet to true in web.xml.',
    }),
    ...forStack(parts.includes('TRACE') ? stack : [], {
      iis: 'add <add verb="TRACE" allowed="false" /> under requestFiltering/verbs.',
      tomcat: 'set allowTrace="false" on the Connector in server.xml.',
    }),
  ],
};

export const traceMethod: PageProbe = {
  id: 'trace-method',
  title: 'Risky HTTP method: TRACE',
  description: 'The server echoes whole requests, which can show the headers that proxies add.',
  severity: 'low',
  cwe: [749],
  remediation: 'Turn TRACE off ("TraceEnable off" in Apache).',
  topics: ['configuration'],
  fix: { ...UNUSED_METHODS, part: 'TRACE' },

  async run({ url }, { http, redactor }) {
    const attempt = async (marker = newMarker()) => {
      const response = await http.send({
        url,
        method: 'TRACE',
        headers: { 'x-echo': marker },
        as: ANONYMOUS,
      });
      const echo = response.body.toString('latin1', 0, 4096);
      return response.status === 200 && echo.startsWith('TRACE ') && echo.includes(marker)
        ? { response, excerpt: echo }
        : undefined;
    };
    const probe = await attempt();
    const repeat = probe && (await attempt());
    if (!probe || !repeat) return undefined;
    return {
      location: url.href,
      cause: url.origin,
      evidence: evidenceOf('The server echoes a TRACE request', [probe, repeat], redactor),
    };
  },
};

export const writeMethods: PageProbe = {
  id: 'write-methods-offered',
  title: 'Risky HTTP methods offered: PUT or DELETE',
  description: 'The server says that pages here can be replaced or deleted. Neither was tried.',
  severity: 'low',
  cwe: [650],
  remediation:
    'Turn these methods, and WebDAV, off wherever they are not needed, and require a sign-in elsewhere.',
  topics: ['configuration'],
  fix: { ...UNUSED_METHODS, part: 'writes' },

  async run({ url, isDocument }, { http, redactor }) {
    // In an API these methods are the design.
    if (!isDocument) return undefined;
    const response = await http.send({ url, method: 'OPTIONS', as: ANONYMOUS }, { wantsBody: () => false });
    const offered = headerValues(response, 'allow')
      .join()
      .match(/\b(?:PUT|DELETE)\b/g);
    if (!offered || response.status >= 300) return undefined;
    const evidence = evidenceOf(`The Allow header offers ${offered.join(' and ')}`, [{ response }], redactor);
    return { location: url.href, cause: url.origin, confidence: 'likely', evidence };
  },
};
