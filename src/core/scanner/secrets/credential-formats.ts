import type { Severity } from '../../shared/contracts/finding.js';

export interface CredentialFormat {
  name: string;
  severity: Severity;
  /** Ends with the group `secret`, the part that is masked. Every repetition is bounded. */
  pattern: RegExp;
  /** By default, the secret must look random. */
  isReal?(secret: string, shown: string): boolean;
  /** A person may have chosen it, so not even a digest of it is shown. */
  isGuessable?: boolean;
}

const PLACEHOLDER_WORD =
  /example|sample|placeholder|change_?me|your[_-]|dummy|redacted|insert|replace|x{5}|0{8}/i;
const STOCK_PASSWORD =
  /^(?:my|the|your)?_?(?:pass(?:word|wd)?|pwd?|secret|test|foo|bar|baz|user(?:name)?|\*+|x+|\.+)\d{0,3}$/i;
const STOCK_HOST =
  /@(?:[\w.-]*\.)?(?:example(?:\.\w+)?|host(?:name)?(?:\.com)?|server|localhost|domain\.com)$/i;

/** A key is drawn at random; a placeholder has words in it, few different characters, or a run such as `abcdef`. */
export function looksRandom(secret: string): boolean {
  let run = 1;
  for (let index = 1; index < secret.length && run < 6; index++) {
    run = secret.charCodeAt(index) === secret.charCodeAt(index - 1) + 1 ? run + 1 : 1;
  }
  return run < 6 && new Set(secret).size >= 8 && !PLACEHOLDER_WORD.test(secret);
}

export function isChosenPassword(password: string): boolean {
  return password.length >= 4 && !STOCK_PASSWORD.test(password) && !PLACEHOLDER_WORD.test(password);
}

function isBasicLogin(encoded: string): boolean {
  const login = /^[!-9;-~]+:([!-~]+)$/.exec(Buffer.from(encoded, 'base64').toString('latin1'));
  return isChosenPassword(login?.[1] ?? '');
}

/** Pages carry the user's own token and public anonymous ones. Only a service role's token is reported. */
function isServiceToken(token: string): boolean {
  const claims = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString();
  const expiry = Number(/"exp"\s*:\s*(\d+)/.exec(claims)?.[1] ?? Number.POSITIVE_INFINITY);
  return /"role"\s*:\s*"service_role"/.test(claims) && expiry * 1000 > Date.now();
}

function prefixed(name: string, severity: Severity, prefix: string, secret: string): CredentialFormat {
  return {
    name,
    severity,
    pattern: new RegExp(String.raw`\b(?:${prefix})(?<secret>${secret})(?![\w+-])`, 'g'),
  };
}

function named(name: string, severity: Severity, key: string, secret: string): CredentialFormat {
  const pattern = String.raw`(?:${key})\\?["']?\s{0,3}[:=]\s{0,3}\\?["'\x60](?<secret>${secret})(?=\\?["'\x60])`;
  const isReal = (text: string): boolean => /\d/.test(text) && /[a-z]/i.test(text) && looksRandom(text);
  return { name, severity, pattern: new RegExp(pattern, 'gi'), isReal };
}

/**
 * Keys that are meant for browsers have no entry: Google and Firebase API keys, Stripe's publishable keys,
 * Mapbox's public tokens, Sentry DSNs.
 */
export const CREDENTIAL_FORMATS: readonly CredentialFormat[] = [
  {
    name: 'Private key',
    severity: 'critical',
    pattern: /-----BEGIN (?:[A-Z]{2,8} )?PRIVATE KEY-----(?<secret>[\w+/=\\\s"',]{60,8000})(?=-----END)/g,
    isReal: (body) => /[A-Za-z\d+/]{60}/.test(body) && new Set(body).size > 24,
  },
  named('AWS secret access key', 'critical', 'secret_?access_?key|aws_?secret(?:_?key)?', '[a-z0-9+/]{40}'),
  // The id is half of a credential, and every signed link shows it.
  prefixed('AWS access key id', 'medium', '(?<!(?:Credential|AccessKeyId)=)AKIA', '[A-Z2-7]{16}'),
  prefixed('Azure storage key', 'critical', 'AccountKey=(?!Eby8vdM02)', '[A-Za-z0-9+/]{86}=='),
  prefixed('Google OAuth client secret', 'high', 'GOCSPX-', '[\\w-]{28}'),
  prefixed('GitHub token', 'high', 'gh[opsur]_', '[A-Za-z0-9]{36,80}'),
  prefixed('GitHub token', 'high', 'github_pat_', '\\w{70,100}'),
  prefixed('GitLab token', 'high', 'glpat-', '[\\w.-]{20,80}'),
  prefixed('npm token', 'high', 'npm_', '[A-Za-z0-9]{36}'),
  prefixed('Stripe secret key', 'critical', '[sr]k_live_', '[A-Za-z0-9]{20,120}'),
  prefixed('Stripe test key', 'low', '[sr]k_test_', '[A-Za-z0-9]{20,120}'),
  prefixed('Stripe webhook secret', 'high', 'whsec_', '[A-Za-z0-9]{32,64}'),
  prefixed('Slack token', 'high', 'xox[abpr]-', '\\d{8,14}-[A-Za-z0-9-]{20,100}'),
  prefixed(
    'Slack webhook',
    'medium',
    'hooks\\.slack\\.com/services/T\\w{6,12}/B\\w{6,12}/',
    '[A-Za-z0-9]{24}',
  ),
  prefixed('Discord webhook', 'medium', 'discord(?:app)?\\.com/api/webhooks/\\d{17,20}/', '[\\w-]{60,80}'),
  prefixed('SendGrid key', 'high', 'SG\\.', '[\\w-]{22}\\.[\\w-]{43}'),
  prefixed('Anthropic key', 'high', 'sk-ant-[a-z]{3,5}\\d\\d-', '[\\w-]{80,120}'),
  prefixed('OpenAI key', 'high', 'sk-(?:proj|svcacct|admin)-', '[\\w-]{40,200}'),
  prefixed('OpenAI key', 'high', 'sk-', '[A-Za-z0-9]{48}'),
  prefixed('Hugging Face token', 'high', 'hf_', '[A-Za-z]{34}'),
  prefixed('DigitalOcean token', 'high', 'do[opr]_v1_', '[a-f0-9]{64}'),
  prefixed('Shopify token', 'high', 'shp(?:at|ca|pa|ss)_', '[a-f0-9]{32}'),
  prefixed('Mapbox secret token', 'high', 'sk\\.eyJ', '[\\w-]{30,400}\\.[\\w-]{22}'),
  prefixed('Supabase secret key', 'critical', 'sb_secret_', '[\\w-]{24,80}'),
  named('OAuth client secret', 'high', 'client_?secret', '(?!GOCSPX-|(?:pi|seti|cs)_)[\\w.~+/=-]{24,128}'),
  {
    ...prefixed(
      'Service role token',
      'critical',
      '(?<!-)eyJ',
      '[\\w-]{8,500}\\.eyJ[\\w-]{8,4000}\\.[\\w-]{20,700}',
    ),
    isReal: isServiceToken,
  },
  {
    name: 'Basic authentication login',
    severity: 'high',
    pattern: /["'`]Basic (?<secret>[A-Za-z\d+/]{8,200}={0,2})(?=\\?["'`])/g,
    isReal: isBasicLogin,
    isGuessable: true,
  },
  {
    name: 'Password in a connection URL',
    severity: 'high',
    pattern:
      /\b(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?|smtps?|s?ftp|https?):\/\/(?![a-f\d]{32}:)[\w.%-]{0,64}:(?<secret>[^\s"'`/@\\<>{}[\]]{1,128})(?=(?<host>@[\w.-]{1,200}))/g,
    isReal: (password, shown) =>
      isChosenPassword(password) && !/^[$%]/.test(password) && !STOCK_HOST.test(shown),
    isGuessable: true,
  },
];
