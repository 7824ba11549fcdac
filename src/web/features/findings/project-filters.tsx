import { AlarmClock, UserRound, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { sentenceCase } from '../../support/format.js';
import { useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { EXACT_FILTERS } from './filter.js';
import { nameOfSource } from './names.js';

function SourceFilter(): ReactNode {
  const [query, change] = useQueryString();
  const { data } = useCall(
    'listFindingSources',
    { project: useProject().project.id },
    { refetchOnWindowFocus: false },
  );
  const source = query.get('source');
  const chosen = source ? [source] : [];
  return (
    <ui.FilterMenu
      label="Source"
      options={[...new Set([...(data?.sources ?? []), ...chosen])]}
      nameOf={nameOfSource}
      chosen={chosen}
      onChange={(sources) => change({ source: sources.find((each) => each !== source) ?? null, page: null })}
    />
  );
}

/** Filters set by a link are shown as removable chips. */
export function ProjectFilters(): ReactNode {
  const [query, change] = useQueryString();
  const isOverdue = query.get('overdue') === 'true';
  const { email } = useSignedIn().account;
  const assetId = query.get('asset_id') ?? '';
  const asset = useCall('getAsset', { id: assetId }, { enabled: assetId !== '' }).data;
  const isShared = Boolean(useProject().project.team);
  return (
    <>
      <SourceFilter />
      <ui.Button
        icon={AlarmClock}
        aria-pressed={isOverdue}
        className="aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent"
        onClick={() => change({ overdue: isOverdue ? null : 'true', page: null })}
      >
        Overdue
      </ui.Button>
      {isShared && email && !query.get('assignee') && (
        <ui.Button icon={UserRound} onClick={() => change({ assignee: email, page: null })}>
          Mine
        </ui.Button>
      )}
      {EXACT_FILTERS.filter((name) => name !== 'source' && query.get(name)).map((name) => (
        <ui.Button key={name} title="Remove this filter" onClick={() => change({ [name]: null, page: null })}>
          <span className="text-muted">{name === 'asset_id' ? 'Asset' : sentenceCase(name)}:</span>{' '}
          <span className="max-w-40 truncate">{(name === 'asset_id' && asset?.name) || query.get(name)}</span>
          <X className="text-muted" />
        </ui.Button>
      ))}
    </>
  );
}
