import { createContext } from 'react';
import { DEFAULT_SITE_NAME } from '../../core/shared/contracts/index.js';

/** What an admin has named this installation. */
export const SiteName = createContext<string>(DEFAULT_SITE_NAME);

/** An SEO title that is not empty replaces the document's whole title. */
export const SeoTitle = createContext('');
