import { canSendMail } from '../../platform/external/mail.js';
import type { ServerSettings } from '../../platform/settings/server-keys.js';
import { readSettings } from '../../platform/settings/settings.js';
import { countOf } from '../../platform/store/paging.js';
import { type Database, fromNow } from '../../platform/store/sql.js';
import { feedStatuses, isBehind } from '../../scanner/intel/status.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import type { SecurityAdvice } from '../../shared/contracts/admin.js';
import { pluck } from '../../shared/support/objects.js';
import { listSome, plural } from '../../shared/support/text.js';
import type { Site } from '../content/site.js';
import { usersWithoutSecondFactor } from './figures.js';

const ADVISED = { passwordLength: 12, loginAttempts: 10, sessionHours: 168, backupDays: 30 };

/** A range of more than 65,536 IPv4 addresses, or all names under a top-level domain. */
const WIDE_ENTRY = /\/(?:\d|1[0-5])$|^\*\.[^.]+$/;

interface Installation extends Site {
  db: Database;
  settings: ServerSettings;
  isExposed: boolean;
}

interface Rule extends Omit<SecurityAdvice, 'id' | 'problem'> {
  /** False if there is no problem. */
  problem(installation: Installation): string | false | Promise<string | false>;
}

/** By id, most severe first. */
const RULES: Record<string, Rule> = {
  https: {
    severity: 'high',
    title: 'Use HTTPS wherever others can reach the server',
    problem: ({ isExposed, url }) =>
      isExposed &&
      !url.startsWith('https:') &&
      `Passwords and findings travel in the clear to ${url}. Give the server a certificate or a proxy that has one, and set the site URL.`,
  },
  'open-registration': {
    severity: 'high',
    title: 'Keep anonymous users from registering',
    problem: ({ isExposed, allowsSignUp }) =>
      isExposed &&
      allowsSignUp &&
      'Anyone who reaches this server can make an account and scan what the allow-list covers. Turn registration off, and add users yourself.',
  },
  'admin-two-factor': {
    severity: 'high',
    title: 'Protect every admin with two-factor sign-in',
    async problem({ db }) {
      const admins = await usersWithoutSecondFactor(db).select('email').where('role', '=', 'admin').execute();
      const names = admins.map(({ email }) => email ?? 'the owner');
      return (
        names.length > 0 && `A password alone signs in ${listSome(names, 3)}. Each sets it up under Account.`
      );
    },
  },
  'restricted-addresses': {
    severity: 'high',
    title: 'Keep link-local and metadata addresses closed',
    problem: ({ settings: { allow_restricted } }) =>
      allow_restricted.length > 0 &&
      `Scans may reach ${listSome(allow_restricted, 3)}, where a cloud may hand out this machine's credentials.`,
  },
  'required-two-factor': {
    severity: 'medium',
    title: 'Require two-factor sign-in',
    problem: ({ settings }) =>
      !settings.require_two_factor &&
      'It is optional now, so a stolen password may be enough to read findings.',
  },
  'allow-list': {
    severity: 'medium',
    title: 'Keep the allow-list narrow',
    problem({ settings }) {
      const wide = settings.allow_list.filter((entry) => WIDE_ENTRY.test(entry));
      return (
        wide.length > 0 && `Every user may scan all of ${listSome(wide, 3)}. List only what is yours to test.`
      );
    },
  },
  'password-length': {
    severity: 'medium',
    title: `Ask for passwords of at least ${ADVISED.passwordLength} characters`,
    problem: ({ settings: { password_min_length } }) =>
      password_min_length < ADVISED.passwordLength && `The minimum is now ${password_min_length}.`,
  },
  'login-attempts': {
    severity: 'medium',
    title: `Allow at most ${ADVISED.loginAttempts} failed sign-ins an hour`,
    problem: ({ settings: { limit_login } }) =>
      limit_login > ADVISED.loginAttempts &&
      `One address may now guess ${plural(limit_login, 'time')} at an account.`,
  },
  feeds: {
    severity: 'medium',
    title: 'Keep the vulnerability feeds current',
    async problem({ db }) {
      const behind = (await feedStatuses(db)).filter(isBehind);
      return (
        behind.length > 0 &&
        `Missing or out of date: ${listSome(pluck(behind, 'name'), 3)}. Scans can overlook known flaws.`
      );
    },
  },
  backup: {
    severity: 'medium',
    title: `Back up at least every ${ADVISED.backupDays} days`,
    async problem({ db }) {
      const recent = db
        .selectFrom('audit_log')
        .where('action', '=', 'backup.create')
        .where('at', '>', fromNow(-ADVISED.backupDays * DAY_MS));
      return (
        (await countOf(recent)) === 0 &&
        'The audit log shows none in that time. On the server\'s machine, run "parapet backup".'
      );
    },
  },
  'self-service-tiers': {
    severity: 'low',
    title: 'Let admins set the tiers of a shared server',
    problem: ({ isExposed, allowsTierChanges }) =>
      isExposed && allowsTierChanges && 'Any user can give themselves every step and lift their own quota.',
  },
  'session-timeout': {
    severity: 'low',
    title: 'End unused sessions within a week',
    problem: ({ settings: { session_timeout } }) =>
      session_timeout > ADVISED.sessionHours && `They now last ${plural(session_timeout, 'hour')}.`,
  },
  'lasting-tokens': {
    severity: 'low',
    title: 'Let API tokens expire',
    async problem({ db }) {
      const lasting = await countOf(db.selectFrom('api_tokens').where('expires_at', 'is', null));
      return (
        lasting > 0 && `No end is set for ${plural(lasting, 'token')}. The audit log shows who made each.`
      );
    },
  },
  mail: {
    severity: 'low',
    title: 'Set up mail',
    problem: async ({ db }) =>
      !(await canSendMail(db)) &&
      'Without it, addresses go unconfirmed, only an admin can recover an account, and no alert is mailed.',
  },
};

export async function securityAdviceFor(
  db: Database,
  site: Site,
  isExposed: boolean,
): Promise<SecurityAdvice[]> {
  const installation = { ...site, db, isExposed, settings: await readSettings(db) };
  return Promise.all(
    Object.entries(RULES).map(async ([id, { problem, ...rule }]) => ({
      id,
      ...rule,
      problem: (await problem(installation)) || null,
    })),
  );
}
