import type { ReactNode } from 'react';
import { EDITED_PAGES } from '../../../core/shared/contracts/index.js';
import { urlOf } from '../../api/client.js';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { useSiteContent } from '../content/site-pages.js';
import { COLUMN } from './section.js';

function SupportContact(): ReactNode {
  const { support_email: email, support_phone: phone } = useSiteContent().data ?? {};
  if (!email && !phone) return null;
  return (
    <p className="wrap-anywhere flex flex-wrap gap-x-3">
      Support:
      {email && (
        <a href={`mailto:${email}`} className="link">
          {email}
        </a>
      )}
      {phone && (
        <a href={`tel:${phone.replace(/[^+\d]/g, '')}`} className="link">
          {phone}
        </a>
      )}
    </p>
  );
}

export function Footer(): ReactNode {
  const { site } = useSession();
  return (
    <footer className="always-dark border-line-strong border-t bg-subtle">
      <div className={`${COLUMN} flex flex-wrap justify-between gap-x-8 gap-y-3 py-6 text-muted text-sm`}>
        <p>Parapet{site && ` v${site.version}`}</p>
        <SupportContact />
        <nav aria-label="More" className="flex gap-4">
          {[EDITED_PAGES.features, EDITED_PAGES.pricing].map(({ name, path }) => (
            <ui.TextLink key={path} to={path}>
              {name}
            </ui.TextLink>
          ))}
          <a href={urlOf('getOpenApi', {})} className="link">
            API description
          </a>
        </nav>
      </div>
    </footer>
  );
}
