import { type ReactNode, useEffect } from 'react';
import { useLocation, useNavigationType } from 'react-router-dom';
import { urlOf } from '../../api/client.js';
import { useSession } from '../../app/session.js';
import { LogoMark } from '../../components/logo.js';
import { useTitle } from '../../components/root.js';
import { ErrorState } from '../../components/states.js';
import { Wall } from '../../components/wall.js';
import { StartButton } from './calls-to-action.js';
import { Comparison } from './comparison.js';
import { Features } from './features.js';
import { Figures } from './figures.js';
import { Header } from './header.js';
import { Hero } from './hero.js';
import { Pricing } from './pricing.js';
import { COLUMN } from './section.js';

function useScrollToSection(isReady: boolean): void {
  const location = useLocation();
  const isNewVisit = useNavigationType() === 'PUSH';
  useEffect(() => {
    if (isReady && location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
    else if (isNewVisit) scrollTo(0, 0);
  }, [isReady, location, isNewVisit]);
}

export default function LandingPage(): ReactNode {
  const { account, site, error, reload } = useSession();
  useTitle('Security scanning with proof');
  useScrollToSection(site !== undefined);
  return (
    <>
      <Header />
      <main>
        {error && <ErrorState title="Could not reach the server" error={error} onRetry={reload} />}
        <Hero />
        <Wall>
          {account && <Figures />}
          <Features />
        </Wall>
        <Comparison />
        <Pricing />
        <Wall>
          <section className="flex flex-col items-center px-4 py-20 text-center">
            <LogoMark className="size-10" />
            <h2 className="mt-5 font-semibold text-2xl tracking-tight md:text-3xl">
              See what your systems show
            </h2>
            <p className="mt-3 mb-8 max-w-md text-lg text-muted">
              Begin with the practice site, then scan what you own or are authorised to test.
            </p>
            <StartButton />
          </section>
        </Wall>
      </main>
      <footer className="always-dark border-line-strong border-t bg-subtle">
        <div className={`${COLUMN} flex justify-between py-6 text-muted text-sm`}>
          <p>Parapet{site && ` v${site.version}`}</p>
          <a href={urlOf('getOpenApi', {})} className="link">
            API description
          </a>
        </div>
      </footer>
    </>
  );
}
