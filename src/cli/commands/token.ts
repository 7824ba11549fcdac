import { toJson } from '../../core/results/formats/export/json.js';
import type { ApiToken } from '../../core/shared/contracts/account.js';
import { API, type InputOf } from '../../core/shared/contracts/api/index.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { validate } from '../../core/shared/support/validate.js';
import { minuteOrNever, printListing } from '../output/listing.js';
import { type Flags, itemsOf, numberOf, textOf, wordOf } from '../support/options.js';
import { print, tell } from '../support/terminal.js';
import { callOnce, inWorkspace } from '../workspace/open.js';

export async function create([given]: string[], flags: Flags): Promise<void> {
  const days = wordOf(flags.expires)?.replace(/(?<=\d)d$/, '');
  const wish: InputOf<'createToken'> = validate(
    API.createToken.input,
    {
      name: given ?? textOf(flags.name) ?? 'token',
      scope: wordOf(flags.scope),
      expires_in_days: days === 'never' ? null : numberOf(days),
      limits: limitsIn(flags),
    },
    'token',
  );
  const created = await callOnce(flags, 'createToken', wish);
  await print(flags.format === 'json' ? toJson(created) : `${created.token}\n`);
  const expiry =
    created.expires_at === null ? 'never expires' : `expires on ${created.expires_at.slice(0, 10)}`;
  tell(
    `Token ${created.id} may ${created.scope}, and ${expiry}. It is not shown again: put it in PARAPET_TOKEN.`,
  );
}

export async function list(_: string[], flags: Flags): Promise<void> {
  const { tokens } = await callOnce(flags, 'listTokens', {});
  const columns = {
    Id: ({ id }: ApiToken) => id,
    Name: ({ name }: ApiToken) => name,
    Scope: ({ scope }: ApiToken) => scope,
    'Expires (UTC)': ({ expires_at }: ApiToken) => minuteOrNever(expires_at),
    'Last used': ({ last_used_at }: ApiToken) => minuteOrNever(last_used_at),
  };
  await printListing(flags, {
    items: tokens,
    columns,
    whenEmpty: 'No tokens. Make one with "parapet token create NAME".',
  });
}

export function revoke(given: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api) => {
    const { tokens } = await api.call('listTokens', {});
    for (const text of given) {
      const [named, another] = tokens.filter(({ name }) => name === text);
      if (another) throw new ParapetError(`More than one token is called "${text}". Give its id.`);
      await api.call('revokeToken', { id: named?.id ?? text });
      tell(`Token ${named?.id ?? text} was revoked.`);
    }
  });
}

function limitsIn(flags: Flags): unknown {
  const pairs = itemsOf(flags.limit)?.map((item) => item.split('='));
  return pairs && Object.fromEntries(pairs.map(([action, count]) => [action, numberOf(count)]));
}
