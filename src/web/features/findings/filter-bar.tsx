import type { ReactNode, Ref } from 'react';
import { FINDING_CHANGES, FINDING_STATUSES, SEVERITIES } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useQueryString } from '../../support/query.js';
import { ALL, type Filter } from './filter.js';

interface FilterBarProps {
  filter: Filter;
  showsChange: boolean;
  searchRef: Ref<HTMLInputElement>;
}

export function FilterBar({ filter, showsChange, searchRef }: FilterBarProps): ReactNode {
  const [, change] = useQueryString();
  const choose = (name: string, chosen: string[]): void =>
    change({ [name]: chosen.length > 0 ? chosen : ALL, page: null });
  return (
    <>
      <ui.SearchBox
        ref={searchRef}
        label="Search findings"
        value={filter.search}
        onChange={(search) => change({ search, page: null })}
      />
      <ui.FilterMenu
        label="Severity"
        options={SEVERITIES}
        markOf={(severity) => <ui.SeverityMark severity={severity} />}
        chosen={filter.severity}
        onChange={(severity) => change({ severity, page: null })}
      />
      <ui.FilterMenu
        label="Status"
        options={FINDING_STATUSES}
        chosen={filter.status}
        onChange={(chosen) => choose('status', chosen)}
      />
      {showsChange && (
        <ui.FilterMenu
          label="Change"
          options={FINDING_CHANGES}
          chosen={filter.change}
          onChange={(chosen) => choose('change', chosen)}
        />
      )}
    </>
  );
}
