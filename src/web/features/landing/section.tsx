import type { ReactNode } from 'react';
import { EDITED_PAGES } from '../../../core/shared/contracts/index.js';
import { PageText } from '../content/page-text.js';
import { StyledAs, usePage } from '../content/site-pages.js';

export const COLUMN = 'mx-auto w-full max-w-6xl px-4 sm:px-6';

export interface Placement {
  isWholePage?: boolean;
}

interface SectionProps extends Placement {
  id: string;
  eyebrow: string;
  title: string;
  text: string;
  children: ReactNode;
}

export function Section({ id, eyebrow, title, text, isWholePage, children }: SectionProps): ReactNode {
  const Heading = isWholePage ? 'h1' : 'h2';
  return (
    <section id={id} className={`${COLUMN} scroll-mt-8 py-14 md:py-20`}>
      <p className="font-medium font-mono text-accent text-xs uppercase tracking-wider">{eyebrow}</p>
      <Heading className="wrap-anywhere mt-2 text-balance font-semibold text-2xl tracking-tight md:text-3xl">
        {title}
      </Heading>
      <p className="wrap-anywhere mt-3 mb-10 max-w-2xl text-lg text-muted">{text}</p>
      {children}
    </section>
  );
}

/** A page that an admin edits, which is also a section of the landing page. */
export function EditedSection({
  page,
  isWholePage,
  children,
}: Placement & { page: 'features' | 'pricing'; children: ReactNode }): ReactNode {
  const { title, description, content } = usePage(page);
  const section = (
    <Section
      id={page}
      eyebrow={EDITED_PAGES[page].name}
      title={title}
      text={description}
      isWholePage={isWholePage}
    >
      {children}
      <PageText text={content} className="mt-10 max-w-3xl" />
    </Section>
  );
  return isWholePage ? section : <StyledAs page={page}>{section}</StyledAs>;
}
