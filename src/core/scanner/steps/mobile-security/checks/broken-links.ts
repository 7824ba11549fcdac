import { listSome } from '../../../../shared/support/text.js';
import type { Check } from '../../../engine/check.js';
import type { LinkFile } from '../link-file.js';

export const brokenLinks: Check<LinkFile> = {
  id: 'app-links-broken',
  title: 'App-link file cannot be verified',
  description:
    "Devices cannot tell that the app belongs to this site. The site's links, with any sign-in codes in them, " +
    'then open in the browser, or in another app that claims them.',
  severity: 'low',
  cwe: [939],
  remediation:
    "Serve valid JSON, as application/json and without a redirect, with each app's full id and fingerprint.",
  topics: ['configuration'],

  judge: ({ url, faults, evidence }) =>
    faults.length > 0
      ? [{ location: url.href, evidence: evidence(`Devices reject it: ${listSome(faults, 5)}`) }]
      : [],
};
