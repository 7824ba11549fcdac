import type { SubmitEvent } from 'react';

type Fields = (name: string) => string;

/** A form's `onSubmit`. `field` reads a control by its name, and gives '' for one that is not there. */
export function onFields(
  handle: (field: Fields, form: HTMLFormElement) => void,
): (event: SubmitEvent<HTMLFormElement>) => void {
  return (event) => {
    event.preventDefault();
    // React would hand it on to a form around the dialog that this one is in.
    event.stopPropagation();
    const data = new FormData(event.currentTarget);
    handle((name) => String(data.get(name) ?? ''), event.currentTarget);
  };
}

/** The entries of a list that was typed with commas or line breaks between them. */
export function entriesIn(text: string, separator = /[,\n]/): string[] {
  return text
    .split(separator)
    .map((entry) => entry.trim())
    .filter(Boolean);
}

export function numberIn(text: string): number | undefined {
  return text.trim() === '' ? undefined : Number(text);
}
