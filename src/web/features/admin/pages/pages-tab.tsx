import { ExternalLink, RotateCcw, Save } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  type CallName,
  EDITED_PAGES,
  PAGE_IDS,
  type PageContent,
  type PageId,
} from '../../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../../api/hooks.js';
import * as ui from '../../../components/index.js';
import { useQueryString } from '../../../support/query.js';
import { toast } from '../../../support/toast.js';
import type { Draft } from './draft.js';
import { CodeEditor, ContentEditor, DesignEditor, SeoEditor } from './editors.js';

const STALE: CallName[] = ['listPages', 'getPages'];

interface PageEditorProps {
  page: PageId;
  saved: PageContent;
}

function PageEditor({ page, saved }: PageEditorProps): ReactNode {
  const { name, path } = EDITED_PAGES[page];
  const kept = ui.useKeptDraft({ label: `Page: ${name}`, path: `/admin?tab=pages&edit=${page}` });
  const [draft, onDraft] = kept.field<Draft>('page', { content: saved });
  const [isResetting, setResetting] = useState(false);
  const done = (title: string) => (): void => {
    kept.markSaved();
    setResetting(false);
    toast({ title });
  };
  const save = useAction('savePage', {
    refreshes: STALE,
    onSuccess: done('Page content saved successfully!'),
  });
  const reset = useAction('resetPage', {
    refreshes: STALE,
    failure: 'Could not reset the page',
    onSuccess: done('Page reset to its default'),
  });
  const editor = { draft, onDraft };
  return (
    <div className="flex flex-col gap-4">
      <ui.Tabs
        label="Parts of the page"
        tabs={[
          { id: 'content', label: 'Content', content: <ContentEditor {...editor} /> },
          { id: 'design', label: 'Design', content: <DesignEditor {...editor} /> },
          { id: 'seo', label: 'SEO', content: <SeoEditor {...editor} /> },
          { id: 'code', label: 'Code', content: <CodeEditor {...editor} /> },
        ]}
      />
      <ui.FormError error={save.error} />
      <div className="flex flex-wrap items-center gap-2 border-t pt-4">
        <ui.Button
          variant="primary"
          icon={Save}
          busy={save.isPending}
          disabled={draft.problem !== undefined}
          onClick={() => {
            kept.markSent();
            save.mutate({ page, ...draft.content });
          }}
        >
          Save
        </ui.Button>
        <ui.ButtonLink to={path} target="_blank" icon={ExternalLink}>
          View page
        </ui.ButtonLink>
        <ui.Button variant="ghost" icon={RotateCcw} onClick={() => setResetting(true)}>
          Reset page
        </ui.Button>
        <ui.Unsaved draft={kept} text={draft.problem && 'Fix the JSON under Code'} />
      </div>
      {isResetting && (
        <ui.ConfirmDialog
          title={`Reset ${name}?`}
          description="Its text, custom CSS and SEO fields go back to how they were installed."
          action="Reset"
          busy={reset.isPending}
          onConfirm={() => {
            kept.markSent();
            reset.mutate({ page });
          }}
          onClose={() => setResetting(false)}
        />
      )}
    </div>
  );
}

export function PagesTab(): ReactNode {
  const [query, change] = useQueryString();
  const page = PAGE_IDS.find((id) => id === query.get('edit')) ?? 'index';
  const saved = useCall('listPages', {});
  const choice = (
    <ui.Select
      aria-label="Page"
      value={page}
      onChange={({ target }) => change({ edit: target.value })}
      options={PAGE_IDS}
      nameOf={(id) => EDITED_PAGES[id].name}
    />
  );
  return (
    <ui.Card
      title="Page Editor"
      description={`What is saved here is served at ${EDITED_PAGES[page].path}`}
      actions={choice}
      className="max-w-4xl"
    >
      <ui.Loaded query={saved} what="the pages">
        {({ pages }) => <PageEditor key={page} page={page} saved={pages[page]} />}
      </ui.Loaded>
    </ui.Card>
  );
}
