import { isListing } from '../../../web/pages/listing.js';
import type { PageCheck } from '../../../web/pages/page-check.js';

export const directoryListing: PageCheck = {
  id: 'directory-listing',
  title: 'Directory listing',
  description: 'The server lists the files of a folder, including those that nothing links to.',
  severity: 'medium',
  cwe: [548],
  remediation: 'Turn listings off ("autoindex off" in nginx, "Options -Indexes" in Apache).',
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
