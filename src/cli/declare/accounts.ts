import type { Command } from 'commander';
import { ROLES, TOKEN_SCOPES } from '../../core/shared/catalogue/roles.js';
import { TIERS } from '../../core/shared/catalogue/tiers.js';
import { collect, commandsIn, DEFAULT, lazy, withFormat } from './shared.js';

export function declareLogin(program: Command): void {
  const command = commandsIn(program, () => import('../commands/login.js'));
  command(
    'login [server|link]',
    'Sign in to a server, by its URL or a one-time link. Commands then run there.',
    'login',
  )
    .summary('sign in to a server')
    .option('--email <address>', 'of your account')
    .option('--password-stdin', 'read the password from stdin, and show no form')
    .option('--code <code>', 'of your authenticator, or a recovery code')
    .option('--unlink-sso', 'with a recovery link: also unlink single sign-on')
    .option('--sign-up', 'make the account first');
  command('logout', 'sign out, and work in the data folder again', 'logout').option(
    '--all',
    'end all of your sessions',
  );
  withFormat(command('whoami', 'your account, tier and usage', 'whoami'));
}

export function declareToken(program: Command): void {
  const token = program.command('token').description('create, list and revoke API tokens');
  const command = commandsIn(token, () => import('../commands/token.js'));
  withFormat(command('create [name]', 'print a new token, this once', 'create'))
    .option('--name <name>', 'what it is for')
    .option('--scope <scope>', `${TOKEN_SCOPES.join(', ')} (default: write)`)
    .option('--expires <days>', 'or never (default: 90)')
    .option('--limit <action=n>', 'for admins: an hourly limit of its own, such as scan=100', collect);
  withFormat(command('list', 'list your tokens', 'list', DEFAULT));
  command('revoke <tokens...>', 'revoke tokens, by id or name', 'revoke');
}

export function declareUsers(program: Command): void {
  const users = program.command('users').description('for admins: accounts, roles and tiers');
  const load = () => import('../commands/users.js');
  const command = commandsIn(users, load);
  const withDetails = (command: Command): Command =>
    withFormat(command)
      .option('--role <role>', ROLES.join(', '))
      .option('--tier <tier>', TIERS.join(', '))
      .option('--name <name>', 'their full name');

  withFormat(command('list', 'list accounts', 'list', DEFAULT))
    .option('--search <text>', 'with this in the address or the name')
    .option('--role <role>', 'of this role');
  withDetails(command('add <email>', 'make an account, and print the link that sets its password', 'add'));
  withDetails(command('set <user>', 'change an account', 'set'))
    .option('--email <address>', 'a new address')
    .option('--confirm-email', 'vouch that the account was made by the holder of its address')
    .option('--reset-two-factor', 'turn two-factor sign-in off, as after a lost phone');
  withFormat(command('link <user>', 'print a link that sets a new password, or signs "owner" in', 'link'));
  command('delete <user>', 'delete an account for good', 'remove').option('-y, --yes', 'do not ask');

  withFormat(program.command('audit').description('for admins: sign-ins, changes, scans and deletions'))
    .option('--actor <email>', 'by this user')
    .option('--action <action>', 'such as user.role, or all of a kind such as scan')
    .option('--limit <n>', 'the newest so many (default: 100)')
    .action(lazy(async () => (await load()).audit));
}
