import { API } from '../../core/shared/contracts/api/index.js';
import {
  type ProfileCredentials,
  profileOptionsSchema,
  type ScanProfile,
} from '../../core/shared/contracts/schedule.js';
import { chooseNamed, isSameName } from '../../core/shared/support/choose-named.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { validate } from '../../core/shared/support/validate.js';
import { type Layer, loadLayers, mergeLayers } from '../config/layers.js';
import { type Listing, printItem, printListing } from '../output/listing.js';
import { freshCredentials } from '../scanning/credentials.js';
import { type Flags, textOf } from '../support/options.js';
import { tell } from '../support/terminal.js';
import { callInProject, inWorkspace } from '../workspace/open.js';

const COLUMNS: Listing<ScanProfile>['columns'] = {
  Name: ({ name }) => name,
  Options: ({ options }) =>
    Object.entries(options)
      .map(([key, value]) => `${key}: ${value}`)
      .join('; '),
  Credentials: ({ credentials }) =>
    credentials ? `${credentials.kinds.join(', ')} for ${credentials.origin}` : '',
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const { profiles: items } = await callInProject(flags, 'listProfiles', {});
  await printListing(flags, {
    items,
    columns: COLUMNS,
    whenEmpty: 'No profiles. See "parapet profiles save --help".',
  });
}

export async function save([name = '']: string[], flags: Flags): Promise<void> {
  // What is stored must not depend on a file that merely lies in the folder, or on a preference.
  const layers = (await loadLayers({ ...flags, format: undefined })).filter(
    ({ source }) => source === 'flag' || (flags.config && source !== 'preferences'),
  );
  const { har, ...given } = mergeLayers(layers);
  const settings = Object.entries({ ...given, har: har ? true : undefined }).filter(
    ([key]) => key in profileOptionsSchema.shape,
  );
  const options = { ...Object.fromEntries(settings), ...(flags.browser === false && { browser: false }) };
  const wish = {
    name,
    options,
    credentials: flags.removeCredentials ? null : await credentialsOf(flags, layers),
  };
  const fields = validate(API.createProfile.input, wish, 'option');
  const saved = await inWorkspace(flags, async (api, project) => {
    const { profiles } = await api.call('listProfiles', { project });
    const before = profiles.find((one) => isSameName(one.name, fields.name));
    return before
      ? api.call('updateProfile', { ...fields, id: before.id })
      : api.call('createProfile', { ...fields, project });
  });
  await printItem(flags, saved, COLUMNS);
}

export function remove([name = '']: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api, project) => {
    const profile = chooseNamed((await api.call('listProfiles', { project })).profiles, name, 'profile');
    await api.call('deleteProfile', { id: profile.id });
    tell(`Removed ${profile.name}.`);
  });
}

async function credentialsOf(
  flags: Flags,
  layers: readonly Layer[],
): Promise<ProfileCredentials | undefined> {
  const { headers, login, storage_state, identities, client_certificate } = await freshCredentials(
    flags,
    layers,
  );
  const credentials = { headers, login, storage_state, identities, client_certificate };
  const origin = textOf(flags.origin);
  if (origin !== undefined) return { ...credentials, origin };
  if (Object.values(credentials).some(Boolean))
    throw new ParapetError(
      'Say which site the credentials are for, as in --origin https://shop.example.com.',
    );
  return undefined;
}
