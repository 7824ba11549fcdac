import type { ReactNode } from 'react';
import { Features } from './features.js';
import { PublicPage } from './public-page.js';

export default function FeaturesPage(): ReactNode {
  return (
    <PublicPage page="features">
      <Features isWholePage />
    </PublicPage>
  );
}
