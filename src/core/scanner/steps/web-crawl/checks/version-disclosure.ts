import type { Detection } from '../../../engine/check.js';
import { forStack, ownAdvice } from '../../../fixes/fix.js';
import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

const HEADERS = ['Server', 'X-Powered-By', 'X-AspNet-Version', 'X-AspNetMvc-Version', 'X-Generator'];
const VERSION = /\d\.\d|\/\d/;
const ERROR_PAGE_FOOTER = /<(?:center|address|h3)>((?:nginx|openresty|Apache(?: Tomcat)?)\/\d[\w.]{1,20})/i;

export const versionDisclosure: PageCheck = {
  id: 'version-disclosure',
  title: 'Software version disclosed',
  description:
    'The site names the exact version of its software, which tells an attacker which known flaws to try.',
  severity: 'low',
  cwe: [200],
  remediation:
    'Remove the version ("server_tokens off" in nginx, "ServerTokens Prod" in Apache, "expose_php = Off" in PHP).',
  topics: ['configuration'],
  fix: {
    action: 'Stop announcing software versions',
    steps({ findings, stack }) {
      const specific = forStack(stack, {
        nginx: 'set "server_tokens off;" in the http block.',
        apache: 'set "ServerTokens Prod" and "ServerSignature Off".',
        iis: 'set removeServerHeader="true" on requestFiltering in web.config.',
        express: "call app.disable('x-powered-by').",
        tomcat: 'set showServerInfo="false" on the ErrorReportValve in server.xml.',
        wordpress: `call remove_action('wp_head', 'wp_generator'), and set "expose_php = Off" in php.ini.`,
        php: 'set "expose_php = Off" in php.ini.',
        flask: "serve it with a production server such as Gunicorn, not with Werkzeug's development server.",
        aspnet:
          'set enableVersionHeader="false" on httpRuntime, and MvcHandler.DisableMvcResponseHeader = true.',
      });
      const sources = findings.map(({ evidence }) => evidence.summary).filter(Boolean);
      if (specific.length === 0 || sources.length === 0) return [...ownAdvice(findings), ...specific];
      return [`Remove each version: ${sources.slice(0, 5).join('; ')}.`, ...specific];
    },
  },
  softwareIn: ({ evidence }) => ({ product: / says (.*)/.exec(evidence.summary)?.[1] }),
  judge(page) {
    const detections: Detection[] = HEADERS.flatMap((name) => {
      const value = page.header(name.toLowerCase()) ?? '';
      return VERSION.test(value)
        ? [ofOrigin(page, `The ${name} header says ${page.quote(value)}`, name)]
        : [];
    });
    const inBody = (parameter: string, summary: string, excerpt: string): Detection => ({
      ...ofOrigin(page, summary, parameter),
      evidence: page.evidence(summary, excerpt),
    });

    const generator = page.quote(page.document.meta.get('generator') ?? '');
    if (VERSION.test(generator)) {
      detections.push(
        inBody(
          'generator',
          `The page's generator tag says ${generator}`,
          `<meta name="generator" content="${generator}">`,
        ),
      );
    }
    const footer = page.status >= 400 ? ERROR_PAGE_FOOTER.exec(page.text.slice(-2000))?.[1] : undefined;
    if (footer && !page.header('server')?.includes(footer))
      detections.push(inBody('error page', `An error page says ${footer}`, footer));
    return detections;
  },
};
