import { listSome } from '../../../../shared/support/text.js';
import type { Check } from '../../../engine/check.js';
import type { LinkFile } from '../link-file.js';

export const linkedApps: Check<LinkFile> = {
  id: 'app-links-published',
  title: 'Site trusts mobile apps',
  description: "These apps may open the site's links, or be offered its saved passwords.",
  severity: 'info',
  cwe: [],
  remediation: 'Remove the apps that are retired or not yours. Scan the others by their APK or IPA.',
  topics: ['configuration'],

  judge({ url, apps, evidence }) {
    const names = new Set(
      apps.map(({ id, getsPasswords }) => (getsPasswords ? `${id} (with passwords)` : id)),
    );
    return names.size > 0
      ? [{ location: url.href, evidence: evidence(`It names ${listSome([...names], 20)}`) }]
      : [];
  },
};
