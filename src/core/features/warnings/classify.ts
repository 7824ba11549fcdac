import type { WarningType } from '../../shared/contracts/warning.js';

const MAX_READ_LENGTH = 4000;

/** Keywords and ATT&CK ids. The first match decides, so the more specific come first. */
const SIGNS: [WarningType, RegExp][] = [
  [
    'data_exfiltration',
    /exfil|\bdata (?:leak|loss|theft)|\bdlp\b|dns tunnel|\b(?:ta0010|t10(?:20|41|48)|t1567)\b/,
  ],
  [
    'lateral_movement',
    /\blateral|\bpass the (?:hash|ticket)|\b(?:psexec|wmiexec|smbexec|ta0008|t1021|t1550|t1570)\b/,
  ],
  [
    'privilege_escalation',
    /\bpriv(?:ilege)?s? ?(?:esc|elevat)|(?:escalat|elevat)\w* (?:of )?privilege|\b(?:uac bypass|ta0004|t1068|t1548)\b/,
  ],
  [
    'brute_force',
    /\bbrute|password (?:spray|guess)|credential stuffing|\bfailed (?:\w+ )?(?:log ?[io]n|sign ?in|auth|password)|(?:log ?[io]n|sign ?in|authentication) fail|\bt1110\b/,
  ],
  [
    'malware',
    /malware|ransom|trojan|virus|rootkit|backdoor|spyware|web ?shell|\b(?:worm|(?:crypto|coin) ?min(?:er|ing)|t1486)\b/,
  ],
  [
    'network_scan',
    /\b(?:port|network|syn|host|vulnerability) ?(?:scan|sweep)|\b(?:ping sweep|reconnaissance|nmap|masscan|ta0043|t1046|t1595)\b/,
  ],
  [
    'suspicious_traffic',
    /beacon|command and control|\b(?:c2|tor|ta0011|t1071)\b|\b(?:suspicious|anomalous|unusual) (?:\w+ )?(?:traffic|connection|dns|network|outbound)/,
  ],
];

/** Classifies an alert by its text. Pass the most specific text first: category, title, then the rest. */
export function classifyWarning(...texts: readonly (string | null | undefined)[]): WarningType {
  for (const text of texts) {
    const words = (text ?? '')
      .slice(0, MAX_READ_LENGTH)
      .replace(/([a-z])([A-Z][a-z])/g, '$1 $2')
      .toLowerCase()
      .replace(/[\s_-]+/g, ' ');
    const sign = SIGNS.find(([, pattern]) => pattern.test(words));
    if (sign) return sign[0];
  }
  return 'other';
}
