import { applicable, type Check, type CheckInfo } from '../engine/check.js';
import { certificateExpired } from '../steps/ssl-analysis/checks/certificate-expired.js';
import { certificateExpiring } from '../steps/ssl-analysis/checks/certificate-expiring.js';
import { certificateSelfSigned } from '../steps/ssl-analysis/checks/certificate-self-signed.js';
import { certificateUntrusted } from '../steps/ssl-analysis/checks/certificate-untrusted.js';
import { missingCsp } from '../steps/web-crawl/checks/missing-csp.js';
import { weakCsp } from '../steps/web-security/checks/weak-csp.js';

/** A check that falls silent when things get worse, and the check of the same subject that then speaks. */
const SUCCESSORS = new Map<CheckInfo, CheckInfo>([
  [certificateExpiring, certificateExpired],
  [certificateUntrusted, certificateSelfSigned],
  [weakCsp, missingCsp],
]);

export function worseThan<Subject>(check: Check<Subject>, subject: Subject): CheckInfo | undefined {
  const successor = SUCCESSORS.get(check) as Check<Subject> | undefined;
  return applicable(successor ? [successor] : [], subject).find((one) => one.judge(subject).length > 0);
}
