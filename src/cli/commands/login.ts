import type { Api } from '../../core/api/context.js';
import { classifyAddress, isAddress } from '../../core/platform/net/address.js';
import { hostOf } from '../../core/platform/net/host.js';
import { toJson } from '../../core/results/formats/export/json.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { ADDRESS_TAKEN } from '../../core/shared/catalogue/site.js';
import type { Account, Grant } from '../../core/shared/contracts/account.js';
import { decodeFile } from '../../core/shared/readers/decode-file.js';
import { isErrorOfKind, messageOf, ParapetError } from '../../core/shared/support/errors.js';
import { printable } from '../../core/shared/support/text.js';
import { LOCAL, parseSettings } from '../config/keys.js';
import { loadGlobalSettings } from '../config/layers.js';
import { readPreferences, savePreference } from '../config/preferences.js';
import { forgetSession, savedSession } from '../config/session.js';
import { type Flags, textOf } from '../support/options.js';
import { readInput } from '../support/read-input.js';
import { canAsk, print, tell } from '../support/terminal.js';
import type { Answers, Field } from '../ui/login-state.js';
import { withInk } from '../ui/with-ink.js';
import { inWorkspace } from '../workspace/open.js';
import { openServer } from '../workspace/remote.js';

/** One method to get a session. It gives nothing if the account waits for a confirmation by mail. */
interface SignInMethod {
  title: string;
  fields: Field[];
  submit(api: Api, answers: Answers): Promise<Grant | undefined>;
}

export async function login([given]: string[], flags: Flags): Promise<void> {
  const [, linked, kind, token] = /^(.*)\/auth#(link|recover)=([\w-]+)/.exec(given?.trim() ?? '') ?? [];
  const named = parseSettings({ server: linked ?? given }, () => 'server').server;
  const server = named ?? (await loadGlobalSettings(flags)).server;
  if (server === undefined || server === LOCAL)
    throw new ParapetError('Name the server: parapet login https://HOST');
  if (server.startsWith('http:') && !isOnThisMachine(server))
    tell('This is plain HTTP: your password crosses the network unencrypted.');

  const method = token
    ? byLink(token, kind === 'recover', flags.unlinkSso === true)
    : flags.signUp
      ? SIGN_UP
      : SIGN_IN;
  const workspace = openServer(server, null);
  const grant = await obtain(workspace, method, server, flags).finally(workspace.close);
  if (!grant) return tell('Check your mail. Then open its link, or give it to "parapet login".');

  await savedSession(server).save(grant);
  await savePreference('server', server);
  tell(
    `Login Successful: you are ${grant.user.email ?? 'the owner'} on ${server}.`,
    ...(grant.notices ?? []),
    'Commands now run there, until "parapet logout".',
  );
}

export async function logout(_: string[], flags: Flags): Promise<void> {
  const { server } = await loadGlobalSettings(flags);
  if (server === undefined || server === LOCAL) return tell('You are not signed in to a server.');
  if (await savedSession(server).load()) {
    const workspace = openServer(server, null);
    await workspace
      .call('signOut', { scope: flags.all ? 'global' : 'local' })
      .catch((error: unknown) => {
        if (flags.all) throw error;
        if (!isErrorOfKind(error, 'unauthenticated'))
          tell(`The server was not told, so the session lasts until it expires. ${messageOf(error)}`);
      })
      .finally(workspace.close);
  }
  await forgetSession(server);
  if ((await readPreferences()).server === server) await savePreference('server', undefined);
  tell(`Signed out of ${server}.`);
}

export async function whoami(_: string[], flags: Flags): Promise<void> {
  const { account, server } = await inWorkspace(flags, async (workspace) => ({
    account: await workspace.call('getAccount', {}),
    server: workspace.server ?? null,
  }));
  if (flags.format === 'json') return print(toJson({ ...account, server }));
  const lines = Object.entries(factsOf(account, server)).map(
    ([label, fact]) => `${label.padEnd(12)}${printable(fact)}\n`,
  );
  await print(lines.join(''));
}

function factsOf(
  { email, role, subscription_tier, factors, usage }: Account,
  server: string | null,
): Record<string, string> {
  const facts = {
    User: email ?? 'owner',
    Server: server ?? 'none: this is the data folder',
    Role: role,
    Tier: subscription_tier,
  };
  if (server === null) return facts;
  const used =
    usage.limit === null
      ? `${usage.used} this month, no limit`
      : `${usage.used} of ${usage.limit} this month`;
  return { ...facts, Targets: used, 'Two-factor': factors.length > 0 ? 'on' : 'off' };
}

const SIGN_IN: SignInMethod = {
  title: 'Sign in to',
  fields: ['email', 'password'],
  submit: (api, answers) => api.call('signIn', answers),
};

const SIGN_UP: SignInMethod = {
  title: 'Sign up at',
  fields: ['email', 'password', 'repeat'],
  async submit(api, { email, password, code }) {
    const { confirm_by_mail } = await api.call('signUp', { email, password });
    if (confirm_by_mail) return undefined;
    return api.call('signIn', { email, password, code }).catch((error: unknown) => {
      throw isErrorOfKind(error, 'unauthenticated') && !code
        ? new ParapetError(ADDRESS_TAKEN, 'unauthenticated')
        : error;
    });
  },
};

function byLink(token: string, setsPassword: boolean, unlinksSso: boolean): SignInMethod {
  return {
    title: 'Set your password at',
    fields: setsPassword ? ['password', 'repeat'] : [],
    submit: (api, { password, code }) =>
      api.call('redeemLink', { token, password, code, unlink_sso: unlinksSso || undefined }),
  };
}

async function obtain(
  api: Api,
  method: SignInMethod,
  server: string,
  flags: Flags,
): Promise<Grant | undefined> {
  const answers: Answers = { email: textOf(flags.email), code: textOf(flags.code) };
  if (method.fields.length === 0) return method.submit(api, answers);
  if (flags.passwordStdin) {
    const password = decodeFile(await readInput('-', LIMITS.requestBytes)).replace(/\r?\n$/, '');
    return method.submit(api, { ...answers, password });
  }
  if (!canAsk())
    throw new ParapetError('Without a terminal, give --email and --password-stdin, or use PARAPET_TOKEN.');

  // A wrong address is better found before the password is typed.
  await api.call('getHealth', {});
  const { fillInLogin } = await withInk(() => import('../ui/login-form.js'));
  return fillInLogin(`${method.title} ${server}`, method.fields, answers, (filled) =>
    method.submit(api, filled),
  );
}

function isOnThisMachine(server: string): boolean {
  const host = hostOf(server);
  return host === 'localhost' || (isAddress(host) && classifyAddress(host) === 'loopback');
}
