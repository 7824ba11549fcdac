import { Eye, Pencil } from 'lucide-react';
import { type ChangeEvent, type ReactNode, useState } from 'react';
import { PAGE_LIMITS, type PageContent } from '../../../../core/shared/contracts/index.js';
import * as ui from '../../../components/index.js';
import { PageText } from '../../content/page-text.js';
import { type EditorProps, withCode } from './draft.js';

type TextControl = HTMLInputElement | HTMLTextAreaElement;

function controlOf({ draft: { content }, onDraft }: EditorProps, name: keyof PageContent) {
  return {
    value: content[name],
    maxLength: PAGE_LIMITS[name],
    onChange: ({ target }: ChangeEvent<TextControl>) =>
      onDraft({ content: { ...content, [name]: target.value } }),
  };
}

function Preview({ content: { title, description, content } }: { content: PageContent }): ReactNode {
  return (
    <section
      aria-label="Preview"
      className="wrap-anywhere flex min-h-40 flex-col gap-3 rounded-lg border bg-canvas p-5"
    >
      {title && <h2 className="font-semibold text-2xl tracking-tight">{title}</h2>}
      {description && <p className="text-lg text-muted">{description}</p>}
      <PageText text={content} />
    </section>
  );
}

export function ContentEditor(props: EditorProps): ReactNode {
  const [isPreviewing, setPreviewing] = useState(false);
  return (
    <div className="flex flex-col gap-4">
      {isPreviewing ? (
        <Preview content={props.draft.content} />
      ) : (
        <>
          <ui.InputField label="Title" {...controlOf(props, 'title')} />
          <ui.TextareaField label="Description" rows={2} {...controlOf(props, 'description')} />
          <ui.Field
            label="Main content"
            hint="Markdown. HTML is shown as text, and an image only from a data: URL."
          >
            <ui.Textarea rows={12} className="font-mono" {...controlOf(props, 'content')} />
          </ui.Field>
        </>
      )}
      <ui.Button
        icon={isPreviewing ? Pencil : Eye}
        className="self-start"
        onClick={() => setPreviewing(!isPreviewing)}
      >
        {isPreviewing ? 'Edit' : 'Preview'}
      </ui.Button>
    </div>
  );
}

export function DesignEditor(props: EditorProps): ReactNode {
  return (
    <ui.Field
      label="Custom CSS"
      hint="It applies to this page alone, for which body stands, and cannot load anything. Save, then view the page to see it."
    >
      <ui.Textarea
        rows={16}
        spellCheck={false}
        placeholder="h1 { color: teal; }"
        className="font-mono"
        {...controlOf(props, 'styles')}
      />
    </ui.Field>
  );
}

export function SeoEditor(props: EditorProps): ReactNode {
  const counter = (name: keyof PageContent): string =>
    `${props.draft.content[name].length}/${PAGE_LIMITS[name]} characters`;
  return (
    <div className="flex flex-col gap-4">
      <p className="text-muted text-sm">
        For the browser's tab, search engines and link previews. Anyone can read these.
      </p>
      <ui.InputField label="SEO title" hint={counter('seoTitle')} {...controlOf(props, 'seoTitle')} />
      <ui.Field label="SEO description" hint={counter('seoDescription')}>
        <ui.Input {...controlOf(props, 'seoDescription')} />
      </ui.Field>
    </div>
  );
}

export function CodeEditor({ draft, onDraft }: EditorProps): ReactNode {
  return (
    <ui.Field
      label="Page as JSON"
      hint="The same fields as in the other tabs. A page runs no script."
      error={draft.problem}
    >
      <ui.Textarea
        rows={16}
        spellCheck={false}
        className="font-mono"
        value={draft.code ?? JSON.stringify(draft.content, null, 2)}
        onChange={({ target }) => onDraft(withCode(draft, target.value))}
      />
    </ui.Field>
  );
}
