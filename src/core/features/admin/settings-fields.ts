import { SUBMISSION_PORT } from '../../platform/external/mail/smtp.js';
import type { EMAIL_PROVIDERS, ExternalKey } from '../../platform/settings/external-keys.js';
import type { ServerKey } from '../../platform/settings/server-keys.js';
import type { SiteKey } from '../../platform/settings/site-keys.js';
import type { SettingField } from '../../shared/contracts/admin.js';

export type FormKey = ServerKey | SiteKey | ExternalKey;

/** Its control and bounds follow from the setting's schema. */
export interface FormField extends Pick<SettingField, 'label' | 'hint' | 'choices' | 'only_with'> {
  /** The default to show, where the schema has none. */
  usual?: string | number;
}

type MailProvider = (typeof EMAIL_PROVIDERS)[number];

const PROVIDER_NAMES: Record<MailProvider, string> = {
  smtp: 'SMTP',
  sendgrid: 'SendGrid',
  mailgun: 'Mailgun',
};

const SECRET_HINT = 'Kept encrypted and never shown. Enter it again when you change where it is sent.';

const field = (label: string, hint?: string): FormField => ({ label, hint });

const mailField = (provider: MailProvider, label: string, hint?: string): FormField => ({
  ...field(label, hint),
  only_with: { key: 'email_provider', values: [provider] },
});

// biome-ignore format: one setting a line
/** The admin panel's form, by section. A setting that is listed here is shown, saved and reset. */
export const FORM_FIELDS: Record<string, Partial<Record<FormKey, FormField>>> = {
  General: {
    site_name: field('Site name', 'Beside the logo, in page titles, at sign-in, in authenticator apps and in mail.'),
    site_url: field('Site URL', 'Where users reach the server. Links are made from it, and the server answers to its name.'),
    support_email: field('Support email', 'Shown at the foot of the landing page.'),
    support_phone: field('Support phone', 'Shown at the foot of the landing page.'),
    badges: field('Badges', 'One a line, for the landing page. Enter only what you can prove.'),
    maintenance_mode: field('Maintenance mode', 'Only admins get in. Others see a notice, and their API calls get 503. Scans go on.'),
    registration_enabled: field('User registration', 'Anyone who reaches this server can make an account on the Free tier.'),
  },
  Security: {
    session_timeout: field('Session timeout (hours)', 'How long an unused session lasts.'),
    limit_login: field('Max login attempts', 'Failures an hour, for one account from one address.'),
    password_min_length: field('Minimum password length', 'For new passwords.'),
    require_two_factor: field('Require two-factor authentication', 'An account that has a password, yours too, can do nothing else until it has an authenticator. Nor can its API tokens.'),
  },
  Email: {
    email_provider: { label: 'Email provider', usual: 'smtp', choices: Object.entries(PROVIDER_NAMES).map(([value, label]) => ({ value, label })) },
    mail_from: field('Sender address'),
    smtp_host: mailField('smtp', 'SMTP host', 'Beyond this machine, it must offer verified TLS.'),
    smtp_port: { ...mailField('smtp', 'SMTP port'), usual: SUBMISSION_PORT },
    smtp_user: mailField('smtp', 'SMTP username'),
    smtp_password: mailField('smtp', 'SMTP password', SECRET_HINT),
    sendgrid_api_key: mailField('sendgrid', 'SendGrid API key', SECRET_HINT),
    sendgrid_base_url: mailField('sendgrid', 'SendGrid API address', 'Only for another region.'),
    mailgun_domain: mailField('mailgun', 'Mailgun domain'),
    mailgun_api_key: mailField('mailgun', 'Mailgun API key', SECRET_HINT),
    mailgun_base_url: mailField('mailgun', 'Mailgun API address', 'Only for another region.'),
  },
  Scanning: {
    max_concurrent_scans: field('Max concurrent scans', 'On each server. Further scans wait, or go to workers.'),
    scan_timeout: field('Scan timeout (seconds)', 'For each host of a scan.'),
    default_scan_depth: field('Default scan depth', 'Links to follow from the start page, unless a scan says otherwise.'),
    max_hosts_per_scan: field('Max hosts in a scan', 'For whoever is no admin.'),
    max_queued_scans: field('Max queued scans', 'Waiting or running, for each user.'),
    limit_api_call: field('Rate limit per user (per hour)', 'Writes. Reading is not counted, and an admin has twice each limit.'),
    limit_scan: field('Scans per user (per hour)'),
    limit_admin_action: field('Admin actions (per hour)'),
    limit_other: field('Account actions (per hour)', 'Sign-ups, recoveries and changes to an account.'),
    retention_scan_days: field('Keep scans (days)', '0 keeps them for ever.'),
    retention_event_days: field('Keep SIEM events and resolved warnings (days)', '0 keeps them for ever.'),
    retention_report_days: field('Keep stored reports (days)', '0 keeps them for ever.'),
  },
  Access: {
    allow_list: field('Allowed targets', 'Users who are not admins reach only these and the practice site. One a line: a host, *.example.com, a range such as 10.0.0.0/24, or a URL.'),
    allow_restricted: field('Allowed restricted addresses', 'Link-local and cloud metadata addresses that scans may reach. Leave it empty unless you test them on purpose.'),
    invitations_create_accounts: field('Invitations create accounts', "While registration is off, a team's invitation still lets its holder sign up."),
    tier_changes_enabled: field('Self-service tiers', 'Users choose their own tier. Nothing is billed.'),
  },
};
