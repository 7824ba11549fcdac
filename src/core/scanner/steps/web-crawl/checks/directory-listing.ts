import { forStack, ownAdvice } from '../../../fixes/fix.js';
import { isListing } from '../../../web/pages/listing.js';
import type { PageCheck } from '../../../web/pages/page-check.js';

export const directoryListing: PageCheck = {
  id: 'directory-listing',
  title: 'Directory listing',
  description: 'The server lists the files of a folder, including those that nothing links to.',
  severity: 'medium',
  cwe: [548],
  retest: { isExposure: true },
  remediation: 'Turn listings off ("autoindex off" in nginx, "Options -Indexes" in Apache).',
  topics: ['exposure', 'configuration'],
  testsTopic: 'configuration',
  fix: {
    action: 'Turn directory listings off',
    steps({ findings, stack }) {
      const specific = forStack(stack, {
        nginx: 'remove "autoindex on;" from every block.',
        apache: 'set "Options -Indexes" for the folder, and check that no .htaccess turns it on again.',
        iis: 'set <directoryBrowse enabled="false" /> in web.config.',
        caddy: 'remove "browse" from file_server.',
        tomcat: 'set the listings parameter of the DefaultServlet to false in web.xml.',
        express: 'remove the serve-index middleware.',
      });
      const review = 'Look through the listed folders for files that were not meant to be public.';
      return [...(specific.length > 0 ? specific : ownAdvice(findings)), review];
    },
  },
  imported: { title: [/^directory (?:listing|browsing)\b/i], rank: 11, cwe: [548] },
  judge(page) {
    if (!isListing(page)) return [];
    const evidence = page.evidence(
      `The server lists the files of ${page.quote(page.url.pathname)}`,
      page.text.slice(0, 600),
    );
    return [
      {
        location: (page.context.listingRoot ?? page.url.href).replace(/\?.*/, ''),
        place: page.url.origin + page.url.pathname,
        evidence,
      },
    ];
  },
};
