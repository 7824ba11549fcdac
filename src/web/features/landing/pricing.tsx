import { type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { PRICING_PLANS, type PricingPlan, TIERS, type Tier } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { cx } from '../../support/classes.js';
import { featuresOf } from '../dashboard/tier-features.js';
import { PlanButton } from './plan-button.js';
import { EditedSection, type Placement } from './section.js';

type Period = 'month' | 'year';

const PERIODS = [
  { value: 'month', label: 'Monthly' },
  {
    value: 'year',
    label: (
      <>
        Yearly <ui.Badge tone="accent">Save 2 months</ui.Badge>
      </>
    ),
  },
] as const;

const CUSTOM_FEATURES = [
  'Any tier, set by an admin',
  'Hourly limits of your own',
  'Your own servers and database',
  'The dashboard embedded in your application',
];

/** The highest tier below this one that a plan grants. */
function tierBelow(tier: Tier): Tier | undefined {
  return TIERS.slice(0, TIERS.indexOf(tier)).findLast((lower) =>
    PRICING_PLANS.some((plan) => plan.tier === lower),
  );
}

function Price({ plan, period }: { plan: PricingPlan; period: Period }): ReactNode {
  const price = period === 'year' ? plan.yearlyPrice : plan.price;
  if (price === null) return <p className="font-semibold text-xl leading-8 tracking-tight">By agreement</p>;
  return (
    <p className="text-muted text-sm">
      <span className="font-semibold text-2xl text-ink tracking-tight">${formatNumber(price)}</span>{' '}
      {price === 0 ? 'forever' : `per ${period}`}
    </p>
  );
}

function Plan({ plan, period }: { plan: PricingPlan; period: Period }): ReactNode {
  const { name, tagline, tier, popular } = plan;
  return (
    <section
      aria-label={`${name} plan`}
      className={cx(
        'relative flex flex-col gap-4 rounded-2xl border bg-surface p-5',
        popular && 'border-accent ring-1 ring-accent',
      )}
    >
      {popular && (
        <p className="absolute -top-2.5 left-5 rounded-full bg-accent px-2 py-0.5 font-medium text-on-accent text-xs">
          Most Popular
        </p>
      )}
      <div>
        <h3 className="font-semibold text-lg tracking-tight">{name}</h3>
        <p className="text-muted text-sm">{tagline}</p>
      </div>
      <Price plan={plan} period={period} />
      <PlanButton plan={plan} />
      <ui.FeatureList features={tier ? featuresOf(tier, tierBelow(tier)) : CUSTOM_FEATURES} />
      {tier && tier !== name && (
        <p className="mt-auto text-muted text-xs">This plan gives the {tier} tier.</p>
      )}
    </section>
  );
}

export function Pricing(placement: Placement): ReactNode {
  const [period, setPeriod] = useState<Period>('month');
  return (
    <EditedSection page="pricing" {...placement}>
      <div className="-mt-4 mb-8">
        <ui.Segmented<Period> label="Billing period" value={period} options={PERIODS} onChange={setPeriod} />
      </div>
      <div className="grid gap-x-3 gap-y-5 sm:grid-cols-2 lg:grid-cols-3 xl:grid-cols-5">
        {PRICING_PLANS.map((plan) => (
          <Plan key={plan.name} plan={plan} period={period} />
        ))}
      </div>
    </EditedSection>
  );
}
