import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { PageText } from '../content/page-text.js';
import { usePage } from '../content/site-pages.js';
import { StartButton } from './calls-to-action.js';
import { Comparison } from './comparison.js';
import { Features } from './features.js';
import { Figures } from './figures.js';
import { Hero } from './hero.js';
import { Pricing } from './pricing.js';
import { PublicPage } from './public-page.js';
import { COLUMN } from './section.js';

export default function LandingPage(): ReactNode {
  const { account } = useSession();
  return (
    <PublicPage page="index">
      <Hero />
      <PageText text={usePage('index').content} className={`${COLUMN} pb-14 *:max-w-3xl`} />
      <ui.Wall>
        {account && <Figures />}
        <Features />
      </ui.Wall>
      <Comparison />
      <Pricing />
      <ui.Wall>
        <section className="flex flex-col items-center px-4 py-20 text-center">
          <ui.LogoMark className="size-10" />
          <h2 className="mt-5 font-semibold text-2xl tracking-tight md:text-3xl">
            See what your systems show
          </h2>
          <p className="mt-3 mb-8 max-w-md text-lg text-muted">
            Begin with the practice site, then scan what you own or are authorised to test.
          </p>
          <StartButton />
        </section>
      </ui.Wall>
    </PublicPage>
  );
}
