import { ChevronDown, Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import { FINDING_FIELDS, type OutlineEntry } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { EditField } from './edit-field.js';
import type { Edits } from './use-edits.js';

const PER_PAGE = 25;
const MAX_PLACES = 100;

interface EntryProps {
  entry: OutlineEntry;
  edits: Edits;
}

function Wording({ entry, edits }: EntryProps): ReactNode {
  const { findings, recorded } = entry;
  const isReworded = FINDING_FIELDS.some((field) => edits.textOf({ field, entry }) !== recorded[field]);
  const restore = (): void => {
    for (const field of FINDING_FIELDS) edits.type({ field, entry }, recorded[field]);
  };
  return (
    <div className="mt-3 flex flex-col gap-3">
      <EditField edits={edits} subject={{ field: 'title', entry }} placeholder={recorded.title} />
      <EditField
        edits={edits}
        subject={{ field: 'description', entry }}
        rows={4}
        placeholder={recorded.description}
      />
      <EditField edits={edits} subject={{ field: 'advice', entry }} rows={4} placeholder={recorded.advice} />
      <EditField
        edits={edits}
        subject={{ field: 'cause', entry }}
        placeholder={recorded.cause}
        hint="The fix in a few words. Findings with the same cause are grouped."
      />
      {findings.slice(0, MAX_PLACES).map(({ fingerprint, place }) => (
        <ui.Checkbox
          key={fingerprint}
          label={<span className="wrap-anywhere font-mono font-normal text-xs">{place}</span>}
          checked={!edits.isOmitted(fingerprint)}
          onCheckedChange={(isIn) => edits.setOmitted([fingerprint], !isIn)}
        />
      ))}
      {findings.length > MAX_PLACES && (
        <p className="text-muted text-xs">And {plural(findings.length - MAX_PLACES, 'more place')}.</p>
      )}
      {isReworded && (
        <ui.Button size="sm" className="self-start" onClick={restore}>
          Use the recorded wording
        </ui.Button>
      )}
    </div>
  );
}

function Entry({ entry, edits, onOpen }: EntryProps & Pick<FindingFieldsProps, 'onOpen'>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const fingerprints = entry.findings.map(({ fingerprint }) => fingerprint);
  const shown = fingerprints.filter((one) => !edits.isOmitted(one)).length;
  const title = edits.textOf({ field: 'title', entry }) || entry.recorded.title;
  const places = plural(fingerprints.length, 'place');
  return (
    <li className="py-2.5" onFocus={() => onOpen(entry)}>
      <div className="flex items-center gap-2.5">
        <ui.Checkbox
          aria-label={`Include ${title}`}
          checked={shown === fingerprints.length || (shown > 0 && 'indeterminate')}
          onCheckedChange={(isIn) => edits.setOmitted(fingerprints, !isIn)}
        />
        <div className="min-w-0 flex-1">
          <p className="wrap-anywhere font-medium text-sm">{title}</p>
          <p className="text-muted text-xs">
            {shown === fingerprints.length ? places : shown === 0 ? 'Left out' : `${shown} of ${places}`}
          </p>
        </div>
        <ui.SeverityBadge severity={entry.severity} />
        <ui.IconButton
          label={`Reword ${entry.recorded.title}`}
          icon={isOpen ? ChevronDown : Pencil}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
      {isOpen && <Wording entry={entry} edits={edits} />}
    </li>
  );
}

interface FindingFieldsProps {
  of: { project: string; scan_id?: string };
  edits: Edits;
  /** Is told which entry the author has turned to. */
  onOpen: (entry: OutlineEntry) => void;
}

export function FindingFields({ of, edits, onOpen }: FindingFieldsProps): ReactNode {
  const [{ search, page }, setView] = useState({ search: '', page: 1 });
  const list = usePagedCall('listDraftFindings', { ...of, search, page, limit: PER_PAGE });
  return (
    <div className="flex flex-col gap-2">
      <p className="text-muted text-sm">
        The evidence stays as it was recorded. The summary says how many open findings you leave out.
      </p>
      <div className="flex">
        <ui.SearchBox
          label="Search findings"
          value={search}
          onChange={(text) => setView({ search: text, page: 1 })}
        />
      </div>
      <ui.LoadedList
        query={list}
        what="the findings"
        empty={{ title: search ? 'No finding matches' : 'This report has no findings' }}
        footer={(data) => <ui.Pager {...data} onPage={(to) => setView({ search, page: to })} />}
      >
        {({ entries }) =>
          entries.map((entry) => (
            <Entry key={entry.findings[0]?.id} entry={entry} edits={edits} onOpen={onOpen} />
          ))
        }
      </ui.LoadedList>
    </div>
  );
}
