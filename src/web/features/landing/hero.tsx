import { BadgeCheck, CircleCheck, FileSearch, Radar, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';
import { usePage, useSiteContent } from '../content/site-pages.js';
import { DemoButton, StartButton } from './calls-to-action.js';
import { COLUMN } from './section.js';

const STAGES = [
  { icon: Radar, name: 'Scan', text: 'Harmless probes, inside your scope', command: 'scan localhost:3000' },
  {
    icon: FileSearch,
    name: 'Prove',
    text: 'The request, the response and a curl line',
    command: 'findings show FINDING',
  },
  {
    icon: Wrench,
    name: 'Fix',
    text: 'Advice for the stack that it detected',
    command: 'report -o report.pdf',
  },
  {
    icon: CircleCheck,
    name: 'Verify',
    text: 'Closed only when its own check passes',
    command: 'retest --all',
  },
];

function LifeOfAFinding(): ReactNode {
  return (
    <figure className="always-dark min-w-0 rounded-2xl border bg-surface text-ink shadow-float">
      <figcaption className="border-b px-5 py-3 text-muted text-xs">
        The life of a finding, in the browser or the terminal
      </figcaption>
      <ol className="p-5">
        {STAGES.map(({ icon: Icon, name, text, command }) => (
          <li key={name} className="group flex gap-4">
            <div className="flex flex-col items-center">
              <span className="grid size-8 place-items-center rounded-lg bg-accent-soft text-accent">
                <Icon />
              </span>
              <span className="w-px flex-1 bg-line-strong group-last:hidden" />
            </div>
            <div className="min-w-0 flex-1 pt-1 pb-5 group-last:pb-0">
              <p className="text-muted text-sm">
                <span className="mr-1.5 font-semibold text-base text-ink">{name}</span> {text}
              </p>
              <code className="mt-2 block rounded-md border bg-canvas px-3 py-2 text-xs">
                <span className="text-accent">parapet</span> {command}
              </code>
            </div>
          </li>
        ))}
      </ol>
    </figure>
  );
}

function Badges(): ReactNode {
  const badges = useSiteContent().data?.badges ?? [];
  if (badges.length === 0) return null;
  return (
    <ul aria-label="Badges" className="mt-6 flex flex-wrap gap-2">
      {[...new Set(badges)].map((badge) => (
        <li key={badge}>
          <ui.Badge tone="accent" icon={BadgeCheck}>
            {badge}
          </ui.Badge>
        </li>
      ))}
    </ul>
  );
}

export function Hero(): ReactNode {
  const { title, description } = usePage('index');
  return (
    <div className="bg-[radial-gradient(60%_75%_at_75%_35%,var(--pp-accent-soft),transparent)]">
      <div className={`${COLUMN} grid items-center gap-12 py-14 md:py-20 lg:grid-cols-[1.15fr_1fr]`}>
        <div className="wrap-anywhere">
          <p className="font-medium font-mono text-accent text-xs uppercase tracking-wider">
            Security scanning and vulnerability management
          </p>
          <h1 className="mt-4 text-balance font-semibold text-3xl tracking-[-0.03em] md:text-4xl">{title}</h1>
          <p className="mt-5 max-w-lg text-lg text-muted leading-7">{description}</p>
          <div className="mt-8 flex flex-wrap gap-3">
            <StartButton />
            <DemoButton />
          </div>
          <p className="mt-4 text-muted text-sm">The demo is a real scan of this server's practice site.</p>
          <Badges />
        </div>
        <LifeOfAFinding />
      </div>
    </div>
  );
}
