import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx } from '../support/classes.js';
import { messageOf } from '../support/errors.js';
import { TONES } from './badge.js';

const ICONS = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface AlertProps {
  tone?: keyof typeof ICONS;
  title?: string;
  className?: string;
  children?: ReactNode;
}

export function Alert({ tone = 'neutral', title, className, children }: AlertProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={cx('flex gap-2.5 rounded-lg px-3 py-2.5 text-sm', TONES[tone], className)}
    >
      <Icon className="mt-0.5" />
      <div className="wrap-anywhere min-w-0">
        {title && <p className="font-semibold">{title}</p>}
        {children && <div className="text-ink">{children}</div>}
      </div>
    </div>
  );
}

/** An action's error inside its form, or nothing. */
export function FormError({ error }: { error: Error | null }): ReactNode {
  return error && <Alert tone="danger">{messageOf(error)}</Alert>;
}
