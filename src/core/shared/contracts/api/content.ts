import * as z from 'zod';
import { pageContentSchema, pageIdSchema, servedPageSchema } from '../content.js';
import { route } from './endpoint.js';

export const CONTENT = {
  getPages: route('GET', '/api/v1/pages', {
    summary: "What the site's pages say. The dashboard's text is left out for a visitor",
    access: 'public',
    follows: ['site'],
    response: z.object({
      pages: z.record(pageIdSchema, servedPageSchema),
      badges: z.array(z.string()),
      support_email: z.string().nullable(),
      support_phone: z.string().nullable(),
    }),
  }),
  listPages: route('GET', '/api/v1/admin/pages', {
    summary: 'The pages as they were saved, for editing',
    access: 'admin',
    follows: ['site'],
    response: z.object({ pages: z.record(pageIdSchema, pageContentSchema) }),
  }),
  savePage: route('PUT', '/api/v1/admin/pages/:page', {
    summary: "Change a page's text, style sheet or SEO fields. What is left out stays as it is",
    access: 'admin',
    input: z.strictObject({ page: pageIdSchema, ...pageContentSchema.partial().shape }),
    response: pageContentSchema,
  }),
  resetPage: route('DELETE', '/api/v1/admin/pages/:page', {
    summary: 'Put a page back as it was installed',
    access: 'admin',
    input: z.strictObject({ page: pageIdSchema }),
    response: pageContentSchema,
  }),
};
