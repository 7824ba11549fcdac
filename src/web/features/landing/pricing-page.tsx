import type { ReactNode } from 'react';
import { Pricing } from './pricing.js';
import { PublicPage } from './public-page.js';

export default function PricingPage(): ReactNode {
  return (
    <PublicPage page="pricing">
      <Pricing isWholePage />
    </PublicPage>
  );
}
