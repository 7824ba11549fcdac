import { ExternalLink, RotateCcw, Save } from 'lucide-react';
import { type Dispatch, type ReactNode, type SetStateAction, useState } from 'react';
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
import type { Draft, PageDrafts } from './draft.js';
import { CodeEditor, ContentEditor, DesignEditor, SeoEditor } from './editors.js';

const STALE: CallName[] = ['listPages', 'getPages'];

interface PageEditorProps {
  page: PageId;
  saved: PageContent;
  draft: Draft | undefined;
  onDraft: (draft: Draft | undefined) => void;
}

function PageEditor({ page, saved, draft, onDraft }: PageEditorProps): ReactNode {
  const [isResetting, setResetting] = useState(false);
  const done = (title: string) => (): void => {
    onDraft(undefined);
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
  const editor = { draft: draft ?? { content: saved }, onDraft };
  const { name, path } = EDITED_PAGES[page];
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
          disabled={draft?.problem !== undefined}
          onClick={() => save.mutate({ page, ...editor.draft.content })}
        >
          Save
        </ui.Button>
        <ui.ButtonLink to={path} target="_blank" icon={ExternalLink}>
          View page
        </ui.ButtonLink>
        <ui.Button variant="ghost" icon={RotateCcw} onClick={() => setResetting(true)}>
          Reset page
        </ui.Button>
        {draft && (
          <ui.Badge tone="warning">{draft.problem ? 'Fix the JSON under Code' : 'Not saved'}</ui.Badge>
        )}
      </div>
      {isResetting && (
        <ui.ConfirmDialog
          title={`Reset ${name}?`}
          description="Its text, custom CSS and SEO fields go back to how they were installed."
          action="Reset"
          busy={reset.isPending}
          onConfirm={() => reset.mutate({ page })}
          onClose={() => setResetting(false)}
        />
      )}
    </div>
  );
}

interface PagesTabProps {
  drafts: PageDrafts;
  onDrafts: Dispatch<SetStateAction<PageDrafts>>;
}

export function PagesTab({ drafts, onDrafts }: PagesTabProps): ReactNode {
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
        {({ pages }) => (
          <PageEditor
            key={page}
            page={page}
            saved={pages[page]}
            draft={drafts[page]}
            onDraft={(draft) => onDrafts((others) => ({ ...others, [page]: draft }))}
          />
        )}
      </ui.Loaded>
    </ui.Card>
  );
}
