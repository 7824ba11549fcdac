import * as z from 'zod';
import { PAGE_IDS, PAGE_LIMITS } from '../catalogue/site.js';

export const pageIdSchema = z.enum(PAGE_IDS);

const atMost = (max: number) => z.string().max(max, `expected at most ${max} characters`);

export const lineSchema = (max: number) =>
  atMost(max)
    .trim()
    .regex(/^\P{Cc}*$/u, 'expected one line of text');

export const pageContentSchema = z.object({
  title: lineSchema(PAGE_LIMITS.title),
  description: atMost(PAGE_LIMITS.description),
  /** Markdown. */
  content: atMost(PAGE_LIMITS.content),
  /** CSS. */
  styles: atMost(PAGE_LIMITS.styles),
  seoTitle: lineSchema(PAGE_LIMITS.seoTitle),
  seoDescription: lineSchema(PAGE_LIMITS.seoDescription),
});
export type PageContent = z.infer<typeof pageContentSchema>;

export const servedPageSchema = pageContentSchema
  .omit({ styles: true })
  .extend({ styles_path: z.string().nullable() });
export type ServedPage = z.infer<typeof servedPageSchema>;
