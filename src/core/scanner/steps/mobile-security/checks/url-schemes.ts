import { listSome } from '../../../../shared/support/text.js';
import { appCheck, inInfoList } from '../app-check.js';

export const urlSchemes = appCheck({
  id: 'ios-url-schemes',
  title: 'App opens links of its own schemes',
  description: 'Any page or app can send it such a link, and another app can claim the same scheme.',
  severity: 'info',
  cwe: [939],
  remediation: 'Treat what these links carry as untrusted. Use universal links for sign-ins and tokens.',
  topics: ['configuration'],
  ios(app) {
    const summary = `it registers ${listSome(app.urlSchemes, 20)}.`;
    return app.urlSchemes.length > 0 ? [{ ...inInfoList(app, 'CFBundleURLSchemes'), summary }] : [];
  },
});
