import type { Check } from '../../../engine/check.js';
import type { LinkFile } from '../link-file.js';

const STAGES = 'debug|dev|develop|development|staging|stage|stg|qa|uat|test|sandbox';
const DEVELOPMENT_APP = new RegExp(`\\..+[._-](?:${STAGES})$`, 'i');
const DEVELOPMENT_SITE = new RegExp(`(?:^|[.-])(?:${STAGES}|preview|preprod)\\d*[.-].*\\.`);

export const developmentAppLinked: Check<LinkFile> = {
  id: 'app-links-development-app',
  title: 'Site trusts a development build',
  description:
    'A build that is meant for testing may open the links of this site, or be offered its saved passwords. ' +
    'The keys of such builds are seldom well kept.',
  severity: 'low',
  cwe: [489],
  remediation: "List only release builds in a production site's app-link files.",
  topics: ['configuration'],

  judge({ url, apps, evidence }) {
    if (DEVELOPMENT_SITE.test(url.hostname)) return [];
    return apps
      .filter(({ id }) => DEVELOPMENT_APP.test(id))
      .map(({ id, getsPasswords }) => ({
        location: url.href,
        parameter: id,
        // Only the app's id suggests that it is a development build.
        confidence: 'likely',
        evidence: evidence(`${id} is trusted with the site's ${getsPasswords ? 'saved passwords' : 'links'}`),
      }));
  },
};
