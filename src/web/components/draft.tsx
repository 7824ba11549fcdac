import {
  type ComponentProps,
  createContext,
  type Dispatch,
  type ReactNode,
  type SetStateAction,
  use,
  useState,
} from 'react';
import {
  changeKeptDraft,
  type DraftPlace,
  type Edits,
  keyOfPlace,
  NO_EDITS,
  useKeptDrafts,
} from '../support/kept-drafts.js';

/** What was entered in a form and is not saved yet. A field that was not touched follows the saved value. */
export interface Draft {
  /** The names of the fields that were changed. */
  edited: string[];
  isEdited: boolean;
  /** Like `useState`, for one field. */
  field<Value>(name: string, saved: Value): [Value, Dispatch<SetStateAction<Value>>];
  /** Drops the fields whose names start so, or all. */
  discard(prefix?: string): void;
  markSent(): void;
  /** Drops what was last submitted, and keeps what has been typed since. */
  markSaved(): void;
}

function draftOf({ values }: Edits, change: (update: (edits: Edits) => Edits) => void): Draft {
  const keep = (isKept: (name: string, edits: Edits) => boolean): void =>
    change((edits) => ({
      ...edits,
      values: Object.fromEntries(Object.entries(edits.values).filter(([name]) => isKept(name, edits))),
    }));
  const edited = Object.keys(values);
  return {
    edited,
    isEdited: edited.length > 0,
    field<Value>(name: string, saved: Value): [Value, Dispatch<SetStateAction<Value>>] {
      const valueIn = (all: Edits['values']): Value =>
        Object.hasOwn(all, name) ? (all[name] as Value) : saved;
      const set = (action: SetStateAction<Value>): void =>
        change((edits) => {
          const value = action instanceof Function ? action(valueIn(edits.values)) : action;
          const { [name]: _, ...others } = edits.values;
          const isAsSaved = JSON.stringify(value) === JSON.stringify(saved);
          return { ...edits, values: isAsSaved ? others : { ...others, [name]: value } };
        });
      return [valueIn(values), set];
    },
    discard: (prefix = '') => keep((name) => !name.startsWith(prefix)),
    markSent: () => change((edits) => ({ ...edits, sent: edits.values })),
    markSaved: () => keep((name, edits) => edits.values[name] !== edits.sent[name]),
  };
}

/** For a dialog. It lasts as long as the calling component. */
export function useDraft(): Draft {
  return draftOf(...useState(NO_EDITS));
}

/** For a form on a page. It outlasts a change of tab, page or project. */
export function useKeptDraft(place: DraftPlace): Draft {
  const edits = useKeptDrafts().get(keyOfPlace(place)) ?? NO_EDITS;
  return draftOf(edits, (update) => changeKeptDraft(place, update));
}

export const DraftContext = createContext<Draft | undefined>(undefined);

/** The draft of the form around the caller. */
export function useFormDraft(): Draft {
  const draft = use(DraftContext);
  if (!draft) throw new Error('There is no DraftForm around this component');
  return draft;
}

/** A form whose controls keep their values in a draft, if they have a `name` and no `value` of their own. */
export function DraftForm({ draft, ...form }: ComponentProps<'form'> & { draft: Draft }): ReactNode {
  return (
    <DraftContext value={draft}>
      <form onSubmitCapture={draft.markSent} {...form} />
    </DraftContext>
  );
}
