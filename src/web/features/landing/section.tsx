import type { ReactNode } from 'react';

export const COLUMN = 'mx-auto w-full max-w-6xl px-4 sm:px-6';

interface SectionProps {
  id: string;
  eyebrow: string;
  title: string;
  text: string;
  children: ReactNode;
}

export function Section({ id, eyebrow, title, text, children }: SectionProps): ReactNode {
  return (
    <section id={id} className={`${COLUMN} scroll-mt-8 py-14 md:py-20`}>
      <p className="font-medium font-mono text-accent text-xs uppercase tracking-wider">{eyebrow}</p>
      <h2 className="mt-2 text-balance font-semibold text-2xl tracking-tight md:text-3xl">{title}</h2>
      <p className="mt-3 mb-10 max-w-2xl text-lg text-muted">{text}</p>
      {children}
    </section>
  );
}
