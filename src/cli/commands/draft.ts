import type { Api } from '../../core/api/context.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { minuteOf } from '../../core/shared/catalogue/units.js';
import {
  type Authored,
  type DraftChanges,
  ENGAGEMENT_FIELDS,
  FINDING_FIELDS,
  optionalSectionSchema,
  type ProjectDraft,
  REPORT_FIELDS,
  savedText,
} from '../../core/shared/contracts/draft.js';
import { decodeFile } from '../../core/shared/readers/decode-file.js';
import { isErrorOfKind, ParapetError, UsageError } from '../../core/shared/support/errors.js';
import { cannotRead } from '../../core/shared/support/file-errors.js';
import { plural } from '../../core/shared/support/text.js';
import { validate } from '../../core/shared/support/validate.js';
import { printItem, printListing } from '../output/listing.js';
import { engagementIn } from '../scanning/engagement.js';
import { type Flags, itemsOf, textOf } from '../support/options.js';
import { nameOfInput, readInput } from '../support/read-input.js';
import { tell } from '../support/terminal.js';
import { projectInView } from '../workspace/choose.js';
import { inWorkspace } from '../workspace/open.js';

interface Line extends Partial<Authored> {
  of: string;
  field: string;
}

const COLUMNS = {
  Of: ({ of }: Line) => of,
  Field: ({ field }: Line) => field,
  Text: ({ text }: Line) => text?.replace(/\s+/g, ' ') ?? '',
  By: ({ by }: Line) => by ?? '',
  'At (UTC)': ({ at }: Line) => (at ? minuteOf(at) : ''),
};

export async function show(_: string[], flags: Flags): Promise<void> {
  const [draft, names] = await inWorkspace(flags, async (api, name) => {
    const project = (await projectInView(api, name)).id;
    const saved = await api.call('getDraft', { project });
    return [saved, flags.format === 'json' ? new Map() : await namesIn(api, project, saved)] as const;
  });
  if (flags.format === 'json') return printItem(flags, draft, {});
  const nameOf = (fingerprint: string): string => names.get(fingerprint) ?? fingerprint;
  const fieldsOf = (of: string, fields: Record<string, Authored>): Line[] =>
    Object.entries(fields).map(([field, written]) => ({ of, field, ...written }));
  const items: Line[] = [
    ...ENGAGEMENT_FIELDS.flatMap((field) => {
      const text = draft.engagement[field];
      return text ? { of: 'report', field, text: field === 'logo' ? 'an image' : text } : [];
    }),
    ...fieldsOf('report', draft.texts),
    ...Object.entries(draft.findings).flatMap(([fingerprint, fields]) =>
      fieldsOf(nameOf(fingerprint), fields),
    ),
    ...draft.omitted_findings.map((fingerprint) => ({ of: nameOf(fingerprint), field: 'left out' })),
    ...draft.omitted_sections.map((id) => ({ of: `section ${id}`, field: 'left out' })),
  ];
  const whenEmpty = 'Nothing has been changed. See "parapet draft --help".';
  await printListing(flags, { items, columns: COLUMNS, whenEmpty });
}

/** The id and recorded title of each finding, by fingerprint. */
async function namesIn(api: Api, project: string, draft: ProjectDraft): Promise<Map<string, string>> {
  if (draft.omitted_findings.length + Object.keys(draft.findings).length === 0) return new Map();
  const { findings } = await api.call('getProjectReport', { project, all: true });
  return new Map(findings.map(({ fingerprint, id, title }) => [fingerprint, `${id} ${title}`]));
}

export async function set(_: string[], flags: Flags): Promise<void> {
  const engagement = await engagementIn(flags);
  const texts = [
    ...(await textsIn(flags, REPORT_FIELDS)),
    ...ENGAGEMENT_FIELDS.flatMap((field) => {
      const text = engagement[field];
      return text === undefined ? [] : { field, text };
    }),
  ];
  if (texts.length === 0) throw new UsageError('Nothing to change.');
  await edit(flags, [], (_, seen) => ({
    texts: texts.map((change) => ({ ...change, replaces: seen && savedText(seen, change.field) })),
  }));
  tell(`Saved the report's ${texts.map(({ field }) => field).join(', ')}.`);
}

export async function reword(ids: string[], flags: Flags): Promise<void> {
  const texts = await textsIn(flags, FINDING_FIELDS);
  if (texts.length === 0) throw new UsageError('Nothing to change.');
  await edit(flags, ids, (findings, seen) => ({
    rewordings: texts.flatMap((change) =>
      seen
        ? findings.map((one) => ({
            ...change,
            findings: [one],
            replaces: seen.findings[one]?.[change.field]?.text ?? null,
          }))
        : { ...change, findings },
    ),
  }));
  tell(`Reworded ${plural(ids.length, 'finding')}.`);
}

export async function omit(ids: string[], flags: Flags): Promise<void> {
  const sections = sectionsIn(flags, ids);
  await edit(flags, ids, (findings) => ({ omit: { findings, sections } }));
  tell(
    ids.length > 0 ? 'Left out. The summary says how many open findings are, and how severe.' : 'Left out.',
  );
}

export async function include(ids: string[], flags: Flags): Promise<void> {
  const sections = sectionsIn(flags, ids);
  await edit(flags, ids, (findings) => ({ include: { findings, sections } }));
  tell('Put back.');
}

/** @param changesOf Is given the saved draft only with `--force`, to name the texts that it replaces. */
function edit(
  flags: Flags,
  ids: string[],
  changesOf: (fingerprints: string[], seen: ProjectDraft | undefined) => Partial<DraftChanges>,
): Promise<void> {
  return inWorkspace(flags, async (api, name) => {
    const project = (await projectInView(api, name)).id;
    const fingerprints: string[] = [];
    for (const id of ids) fingerprints.push((await api.call('getFinding', { id, project })).fingerprint);
    const seen = flags.force ? await api.call('getDraft', { project }) : undefined;
    await api.call('editDraft', { project, ...changesOf(fingerprints, seen) }).catch((error: unknown) => {
      if (!isErrorOfKind(error, 'conflict')) throw error;
      throw new ParapetError(
        `${error.message} Read it with "parapet draft show", and replace it with --force.`,
      );
    });
  });
}

async function textsIn<Field extends string>(
  flags: Flags,
  fields: readonly Field[],
): Promise<{ field: Field; text: string }[]> {
  const texts = [];
  for (const field of fields) {
    const path = textOf(flags[`${field}File`]);
    const text = path === undefined ? textOf(flags[field]) : await readText(path);
    if (text !== undefined) texts.push({ field, text });
  }
  return texts;
}

/** An empty file is more likely a mistake than a wish to erase the saved text. */
async function readText(path: string): Promise<string> {
  const bytes = await readInput(path, LIMITS.requestBytes);
  const text = decodeFile(bytes);
  if (text.trim() === '') throw cannotRead(nameOfInput(path), new Error('it is empty'));
  if (text.includes('\0') || text.startsWith('%PDF'))
    throw cannotRead(nameOfInput(path), new Error('it is not plain text. Save it as a .txt file'));
  return text;
}

function sectionsIn(flags: Flags, ids: string[]): ProjectDraft['omitted_sections'] {
  const names = itemsOf(flags.section) ?? [];
  if (names.length + ids.length === 0) throw new UsageError('Name a finding, or give --section.');
  return names.map((name) => validate(optionalSectionSchema, name.toLowerCase(), `section "${name}"`));
}
