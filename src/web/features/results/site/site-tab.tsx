import { FolderTree, SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import {
  describePlaceCounts,
  isActive,
  PLACE_STATUS_IDS,
  PLACE_STATUSES,
  type PlaceStatus,
  type ScanEntry,
  type SiteTree,
  withAncestors,
} from '../../../../core/shared/contracts/index.js';
import { useCall } from '../../../api/hooks.js';
import * as ui from '../../../components/index.js';
import { PlaceCard } from './place-card.js';
import { rowsOf, type TreeRow } from './rows.js';
import { Tree } from './tree.js';

/** A site of more places starts with only its origins open. */
const MAX_PLACES_ALL_OPEN = 40;
const WITH_FINDINGS = 'findings';

type Choice = PlaceStatus | typeof WITH_FINDINGS;

function Site({ scanId, tree: { places, counts } }: { scanId: string; tree: SiteTree }): ReactNode {
  const [filter, setFilter] = useState({ search: '', choices: [] as Choice[] });
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [chosenUrl, setChosenUrl] = useState('');
  const { search, choices } = filter;

  const matching = useMemo(() => {
    const text = search.toLowerCase();
    return withAncestors(
      places,
      ({ url, status, findings }) =>
        url.toLowerCase().includes(text) &&
        (choices.length === 0 ||
          choices.some((one) => (one === WITH_FINDINGS ? findings.length > 0 : one === status))),
    );
  }, [places, search, choices]);
  const startsOpen = search !== '' || choices.length > 0 || places.length <= MAX_PLACES_ALL_OPEN;
  const rows = useMemo(
    () => rowsOf(matching, ({ url, depth }) => toggled.get(url) ?? (startsOpen || depth === 0)),
    [matching, toggled, startsOpen],
  );
  const chosen = rows.find(({ place }) => place.url === chosenUrl) ?? rows[0];

  const narrow = (change: Partial<typeof filter>): void => {
    setFilter((before) => ({ ...before, ...change }));
    setToggled(new Map());
  };
  const toggle = ({ place, isOpen }: TreeRow): void => {
    if (isOpen !== undefined) setToggled((before) => new Map(before).set(place.url, !isOpen));
  };
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <ui.Card flush>
        <ui.Toolbar>
          <div className="basis-full">
            <h2 className="font-semibold">Site</h2>
            <p className="text-muted text-sm">{describePlaceCounts(counts)}</p>
          </div>
          <ui.SearchBox label="Search the site" value={search} onChange={(search) => narrow({ search })} />
          <ui.FilterMenu<Choice>
            label="Show"
            options={[...PLACE_STATUS_IDS, WITH_FINDINGS]}
            chosen={choices}
            nameOf={(one) => (one === WITH_FINDINGS ? 'With findings' : PLACE_STATUSES[one].label)}
            onChange={(choices) => narrow({ choices })}
          />
        </ui.Toolbar>
        {chosen ? (
          <Tree
            rows={rows}
            chosen={chosen}
            onChoose={({ place }) => setChosenUrl(place.url)}
            onToggle={toggle}
          />
        ) : (
          <ui.EmptyState icon={SearchX} title="Nothing matches" />
        )}
      </ui.Card>
      {chosen && <PlaceCard place={chosen.place} scanId={scanId} />}
    </div>
  );
}

export function SiteTab({ scan: { id, status } }: { scan: ScanEntry }): ReactNode {
  const { data, error, refetch } = useCall(
    'getSiteTree',
    { id },
    { refetchOnWindowFocus: false, alsoFollows: isActive(status) ? ['progress'] : [] },
  );
  if (data?.places.length) return <Site scanId={id} tree={data} />;
  return (
    <ui.Card flush>
      {data && (
        <ui.EmptyState
          icon={FolderTree}
          title="No web site was read"
          text="Choose Web Crawling to map one."
        />
      )}
      {!data && error && <ui.ErrorState title="Error Loading the Site" error={error} onRetry={refetch} />}
      {!data && !error && <ui.SkeletonRows rows={10} />}
    </ui.Card>
  );
}
