import * as z from 'zod';
import type { Actor } from '../../access/accounts/actor.js';
import { EXTERNAL_SCHEMAS, isSecretKey } from '../../platform/settings/external-keys.js';
import { serverSettingsSchema } from '../../platform/settings/server-keys.js';
import { SITE_SCHEMAS } from '../../platform/settings/site-keys.js';
import type { Store } from '../../platform/store/store.js';
import type { SettingEntry, SettingField, SettingsForm } from '../../shared/contracts/admin.js';
import { ParapetError } from '../../shared/support/errors.js';
import { problemOfSiteFile } from '../content/site-file.js';
import { changeSettings, listSettings } from './settings.js';
import { FORM_FIELDS, type FormField } from './settings-fields.js';

const SCHEMAS: Record<string, z.ZodType> = {
  ...serverSettingsSchema.shape,
  ...SITE_SCHEMAS,
  ...EXTERNAL_SCHEMAS,
};

const FIELDS = new Map(Object.values(FORM_FIELDS).flatMap((fields) => Object.entries(fields)));

function controlOf(
  { key, value }: SettingEntry,
  { choices }: FormField,
): Pick<SettingField, 'control' | 'min' | 'max'> {
  if (isSecretKey(key)) return { control: 'secret' };
  if (choices) return { control: 'choice' };
  if (typeof value === 'boolean') return { control: 'switch' };
  if (Array.isArray(value)) return { control: 'list' };
  const { type, minimum, maximum } = z.toJSONSchema(SCHEMAS[key] ?? z.string(), { unrepresentable: 'any' });
  return type === 'integer' ? { control: 'number', min: minimum, max: maximum } : { control: 'text' };
}

export async function describeForm(store: Store, isExposed: boolean): Promise<SettingsForm> {
  const entries = await listSettings(store, isExposed);
  const describe = ([key, { usual, ...field }]: [string, FormField]): SettingField[] =>
    entries
      .filter((entry) => entry.key === key)
      .map((entry) => ({
        ...entry,
        ...field,
        ...controlOf(entry, field),
        value: entry.value ?? usual ?? null,
      }));
  return {
    sections: Object.entries(FORM_FIELDS).map(([name, fields]) => ({
      name,
      fields: Object.entries(fields).flatMap(describe),
    })),
    problem: await problemOfSiteFile(store.home),
  };
}

export function saveForm(store: Store, actor: Actor, values: Record<string, unknown>): Promise<void> {
  return changeSettings(store, actor, values, (key) => FIELDS.get(key)?.label);
}

/** Settings that the form does not show, such as those of feeds and models, stay as they are. */
export async function resetForm(store: Store, actor: Actor): Promise<void> {
  const problem = await problemOfSiteFile(store.home);
  if (problem) throw new ParapetError(problem);
  const changed = (await listSettings(store, false)).filter(
    ({ key, source }) => FIELDS.has(key) && source !== 'default',
  );
  await changeSettings(store, actor, Object.fromEntries(changed.map(({ key }) => [key, null])));
}
