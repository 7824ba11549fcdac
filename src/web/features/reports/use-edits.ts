import {
  type DraftChanges,
  type EngagementField,
  type FindingField,
  OPTIONAL_SECTION_IDS,
  type OutlineEntry,
  type ProjectDraft,
  type ReportField,
  savedText,
  tidied,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

/** A field of the report, or of findings that read the same. */
export type Subject =
  { field: ReportField | EngagementField; entry?: undefined } | { field: FindingField; entry: OutlineEntry };

/** What was typed, and the saved text that it was typed over. */
export type Edit = Subject & { name: string; text: string; replaces: string | null };

export interface Edits {
  form: ui.Draft;
  /** As the API takes them. */
  changes: DraftChanges;
  all: Edit[];
  /** Those whose saved text has changed since, each with that text. */
  conflicts: [edit: Edit, theirs: string | null][];
  textOf(subject: Subject): string;
  type(subject: Subject, text: string): void;
  /** Takes an edit as made over this saved text. */
  rebase(edit: Edit, saved: string | null): void;
  drop(edit: Edit): void;
  /** By a fingerprint, or a section's id. */
  isOmitted(key: string): boolean;
  setOmitted(keys: string[], isOmitted: boolean): void;
  /** Drops what has been saved, and keeps what was typed meanwhile. */
  settle(sent: Edit[], draft: ProjectDraft): void;
}

/** What differs from the saved state: true to leave out, false to put back. */
type Omissions = Record<string, boolean>;

const OMISSIONS = 'omissions';

function savedFor(draft: ProjectDraft, { field, entry }: Subject): (string | null)[] {
  if (!entry) return [savedText(draft, field)];
  return entry.findings.map(({ fingerprint }) => draft.findings[fingerprint]?.[field]?.text ?? null);
}

/** The recorded wording is not saved as the author's. */
function toSave({ text, field, entry }: Edit): string | null {
  return entry && tidied(text) === tidied(entry.recorded[field]) ? null : tidied(text);
}

function omittedIn(draft: ProjectDraft): Set<string> {
  return new Set([...draft.omitted_findings, ...draft.omitted_sections]);
}

function changesOf(edits: Edit[], omissions: Omissions): DraftChanges {
  const chosen = (isOmitted: boolean): DraftChanges['omit'] => {
    const sections = OPTIONAL_SECTION_IDS.filter((id) => omissions[id] === isOmitted);
    const keys = Object.keys(omissions).filter((key) => omissions[key] === isOmitted);
    return { sections, findings: keys.filter((key) => !sections.some((id) => id === key)) };
  };
  const changes: DraftChanges = { texts: [], rewordings: [], omit: chosen(true), include: chosen(false) };
  for (const edit of edits) {
    const change = { text: toSave(edit), replaces: edit.replaces };
    const findings = edit.entry?.findings.map(({ fingerprint }) => fingerprint) ?? [];
    if (edit.entry) changes.rewordings.push({ ...change, field: edit.field, findings });
    else changes.texts.push({ ...change, field: edit.field });
  }
  return changes;
}

/** The changes to a project's draft that are not saved yet. */
export function useEdits(projectId: string, draft: ProjectDraft): Edits {
  const form = ui.useKeptDraft({ label: 'Report', path: '/report', projectId });
  const slotOf = (name: string) => form.field<Edit | null>(name, null);
  const all = form.edited.flatMap((name) => (name !== OMISSIONS && slotOf(name)[0]) || []);
  const [omissions, setOmissions] = form.field<Omissions>(OMISSIONS, {});
  const omitted = omittedIn(draft);

  const firstOf = ({ entry }: Subject): string | undefined => entry?.findings[0]?.fingerprint;
  // Another author's edit may have regrouped the findings since.
  const editOf = (subject: Subject): Edit | undefined =>
    all.find(
      ({ field, entry }) =>
        field === subject.field &&
        (entry ? entry.findings.some(({ fingerprint }) => fingerprint === firstOf(subject)) : !subject.entry),
    );
  const untouched = (subject: Subject): string =>
    savedFor(draft, subject)[0] ?? subject.entry?.recorded[subject.field] ?? '';
  const keepDiffering = (wanted: Omissions, saved: Set<string>): Omissions =>
    Object.fromEntries(Object.entries(wanted).filter(([key, is]) => is !== saved.has(key)));

  return {
    form,
    all,
    changes: changesOf(all, omissions),
    conflicts: all.flatMap((edit): Edits['conflicts'] => {
      const theirs = savedFor(draft, edit).find((saved) => saved !== edit.replaces && saved !== toSave(edit));
      return theirs === undefined ? [] : [[edit, theirs]];
    }),
    textOf: (subject) => editOf(subject)?.text ?? untouched(subject),
    type(subject, text) {
      const name = `${subject.field} ${firstOf(subject) ?? ''}`;
      const edit = editOf(subject) ?? { ...subject, name, replaces: savedFor(draft, subject)[0] ?? null };
      slotOf(edit.name)[1](text === untouched(subject) ? null : { ...edit, text });
    },
    rebase: (edit, replaces) => slotOf(edit.name)[1]({ ...edit, replaces }),
    drop: ({ name }) => slotOf(name)[1](null),
    isOmitted: (key) => omissions[key] ?? omitted.has(key),
    setOmitted: (keys, is) =>
      setOmissions((now) =>
        keepDiffering({ ...now, ...Object.fromEntries(keys.map((key) => [key, is])) }, omitted),
      ),
    settle(sent, saved) {
      for (const edit of sent) {
        const replaces = savedFor(saved, edit)[0] ?? null;
        slotOf(edit.name)[1]((now) => (!now || now.text === edit.text ? null : { ...now, replaces }));
      }
      setOmissions((now) => keepDiffering(now, omittedIn(saved)));
    },
  };
}
