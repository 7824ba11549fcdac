import type { Command } from 'commander';
import { ROLES, TOKEN_SCOPES } from '../../core/shared/catalogue/roles.js';
import { TIERS } from '../../core/shared/catalogue/tiers.js';
import { collect, lazy, withFormat } from './shared.js';

export function declareLogin(program: Command): void {
  const load = () => import('../commands/login.js');
  program
    .command('login [server|link]')
    .summary('sign in to a server')
    .description('Sign in to a server, by its URL or a one-time link. Commands then run there.')
    .option('--email <address>', 'of your account')
    .option('--password-stdin', 'read the password from stdin, and show no form')
    .option('--code <code>', 'of your authenticator, or a recovery code')
    .option('--sign-up', 'make the account first')
    .action(lazy(async () => (await load()).login));
  program
    .command('logout')
    .description('sign out, and work in the data folder again')
    .option('--all', 'end all of your sessions')
    .action(lazy(async () => (await load()).logout));
  withFormat(program.command('whoami').description('your account, tier and usage')).action(
    lazy(async () => (await load()).whoami),
  );
}

export function declareToken(program: Command): void {
  const token = program.command('token').description('create, list and revoke API tokens');
  const load = () => import('../commands/token.js');
  withFormat(token.command('create [name]').description('print a new token, this once'))
    .option('--name <name>', 'what it is for')
    .option('--scope <scope>', `${TOKEN_SCOPES.join(', ')} (default: write)`)
    .option('--expires <days>', 'or never (default: 90)')
    .option('--limit <action=n>', 'for admins: an hourly limit of its own, such as scan=100', collect)
    .action(lazy(async () => (await load()).create));
  withFormat(token.command('list', { isDefault: true }).description('list your tokens')).action(
    lazy(async () => (await load()).list),
  );
  token
    .command('revoke <tokens...>')
    .description('revoke tokens, by id or name')
    .action(lazy(async () => (await load()).revoke));
}

export function declareUsers(program: Command): void {
  const users = program.command('users').description('for admins: accounts, roles and tiers');
  const load = () => import('../commands/users.js');
  const withDetails = (command: Command): Command =>
    withFormat(command)
      .option('--role <role>', ROLES.join(', '))
      .option('--tier <tier>', TIERS.join(', '))
      .option('--name <name>', 'their full name');

  withFormat(users.command('list', { isDefault: true }).description('list accounts'))
    .option('--search <text>', 'with this in the address or the name')
    .option('--role <role>', 'of this role')
    .action(lazy(async () => (await load()).list));
  withDetails(
    users.command('add <email>').description('make an account, and print the link that sets its password'),
  ).action(lazy(async () => (await load()).add));
  withDetails(users.command('set <user>').description('change an account'))
    .option('--email <address>', 'a new address')
    .option('--confirm-email', 'vouch that the account was made by the holder of its address')
    .option('--reset-two-factor', 'turn two-factor sign-in off, as after a lost phone')
    .action(lazy(async () => (await load()).set));
  withFormat(
    users.command('link <user>').description('print a link that sets a new password, or signs "owner" in'),
  ).action(lazy(async () => (await load()).link));
  users
    .command('delete <user>')
    .description('delete an account for good')
    .option('-y, --yes', 'do not ask')
    .action(lazy(async () => (await load()).remove));

  withFormat(program.command('audit').description('for admins: sign-ins, changes, scans and deletions'))
    .option('--actor <email>', 'by this user')
    .option('--action <action>', 'such as user.role, or all of a kind such as scan')
    .option('--limit <n>', 'the newest so many (default: 100)')
    .action(lazy(async () => (await load()).audit));
}
