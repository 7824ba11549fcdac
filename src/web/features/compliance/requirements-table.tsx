import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import {
  COMPLIANCE_STATUS_NAMES,
  type Framework,
  type FrameworkId,
  REQUIREMENT_STATUSES,
  type Requirement,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { chosenIn, pageIn, useQueryString } from '../../support/query.js';
import { ComplianceBadge, requirementsOf } from './badges.js';

const PER_PAGE = 25;

interface RequirementsTableProps {
  frameworks: Framework[];
  onOpen: (requirement: Requirement) => void;
}

export function RequirementsTable({ frameworks, onOpen }: RequirementsTableProps): ReactNode {
  const [query] = useQueryString();
  const enabled = frameworks.filter(({ is_enabled }) => is_enabled);
  const chosen = enabled.find(({ id }) => id === query.get('framework'));
  const [status] = chosenIn(query, 'status', REQUIREMENT_STATUSES);
  const search = query.get('search')?.trim().toLowerCase() ?? '';
  const nameOf = (id: FrameworkId): string => frameworks.find((each) => each.id === id)?.name ?? id;
  const matching = (
    chosen ? requirementsOf(chosen, frameworks) : enabled.flatMap(({ requirements }) => requirements)
  ).filter(
    (each) =>
      (!status || each.status === status) &&
      `${each.id} ${each.title} ${each.assignee ?? ''}`.toLowerCase().includes(search),
  );
  const page = Math.min(pageIn(query), Math.ceil(matching.length / PER_PAGE) || 1);

  return (
    <ui.Card flush>
      <ui.Toolbar>
        <ui.QuerySearch label="Search requirements" />
        <ui.QuerySelect
          name="framework"
          label="Framework"
          all="All frameworks"
          options={enabled.map(({ id }) => id)}
          nameOf={nameOf}
        />
        <ui.QuerySelect
          name="status"
          label="Status"
          all="All statuses"
          options={REQUIREMENT_STATUSES}
          nameOf={(each) => COMPLIANCE_STATUS_NAMES[each]}
        />
      </ui.Toolbar>
      {matching.length === 0 ? (
        <ui.EmptyState title="No requirement matches" />
      ) : (
        <ui.Table
          label="Requirements"
          className="border-t"
          columns={[
            'Requirement',
            'Status',
            ['Priority', 'max-md:hidden'],
            ['Due Date', 'max-lg:hidden'],
            ['Assignee', 'max-lg:hidden'],
            ['Evidence', 'max-md:hidden'],
          ]}
        >
          {matching.slice((page - 1) * PER_PAGE, page * PER_PAGE).map((each) => (
            <ui.Row key={`${each.framework} ${each.id}`}>
              <ui.Td className="w-full max-w-0">
                <button
                  type="button"
                  className="block max-w-full truncate font-medium hover:text-accent hover:underline"
                  onClick={() => onOpen(each)}
                >
                  {each.title}
                </button>
                <p className="truncate text-muted text-xs">
                  {nameOf(each.framework)} · {each.id}
                </p>
              </ui.Td>
              <ui.Td>
                <ComplianceBadge status={each.status} />
              </ui.Td>
              <ui.Td className="max-md:hidden">{sentenceCase(each.priority)}</ui.Td>
              <ui.Td className="whitespace-nowrap text-muted max-lg:hidden">{each.due_date ?? '–'}</ui.Td>
              <ui.Td className="max-w-44 truncate text-muted max-lg:hidden">{each.assignee ?? '–'}</ui.Td>
              <ui.Td className="whitespace-nowrap text-muted max-md:hidden">
                {each.finding_count > 0
                  ? plural(each.finding_count, 'finding')
                  : plural(each.evidence.length + each.files.length + (each.attestation ? 1 : 0), 'item')}
              </ui.Td>
            </ui.Row>
          ))}
        </ui.Table>
      )}
      <ui.Pager page={page} limit={PER_PAGE} total={matching.length} />
    </ui.Card>
  );
}
