import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import {
  DEFAULT_PAGES,
  type PageId,
  type ResponseOf,
  type ServedPage,
} from '../../../core/shared/contracts/index.js';
import { serverUrl } from '../../api/client.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';

/** A page has its default text until the content has loaded, and if loading fails. */
export function usePage(id: PageId): ServedPage {
  return useSiteContent().data?.pages[id] ?? { ...DEFAULT_PAGES[id], styles_path: null };
}

export function useSiteContent(): UseQueryResult<ResponseOf<'getPages'>> {
  return useCall('getPages', {});
}

/** Applies a page's custom CSS to what is inside it, for as long as that is shown. */
export function StyledAs({ page, children }: { page: PageId; children: ReactNode }): ReactNode {
  const { styles_path } = usePage(page);
  return (
    <div data-page={page}>
      {styles_path && <link rel="stylesheet" href={serverUrl(styles_path)} />}
      {children}
    </div>
  );
}

/** Applies a page's custom CSS and its SEO title. */
export function EditedPage({ page, children }: { page: PageId; children: ReactNode }): ReactNode {
  return (
    <ui.SeoTitle value={usePage(page).seoTitle}>
      <StyledAs page={page}>{children}</StyledAs>
    </ui.SeoTitle>
  );
}
