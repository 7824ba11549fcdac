import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link, type LinkProps } from 'react-router-dom';
import { cx } from '../support/classes.js';
import { Tooltip } from './tooltip.js';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-card not-disabled:hover:bg-accent-hover',
  secondary: 'border border-line-strong bg-surface text-ink shadow-card not-disabled:hover:bg-subtle',
  ghost: 'text-muted not-disabled:hover:bg-subtle not-disabled:hover:text-ink',
  danger: 'bg-danger text-surface shadow-card not-disabled:hover:opacity-90',
};

const SIZES = { sm: 'h-7 px-2.5 text-xs', md: 'h-8.5 px-3 text-sm', lg: 'h-11 px-5 text-base' };

const BASE =
  'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition-colors disabled:cursor-not-allowed disabled:opacity-50';

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  icon?: LucideIcon;
}

export type ButtonProps = ComponentProps<'button'> & Look & { busy?: boolean };

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  busy = false,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={cx(BASE, VARIANTS[variant], SIZES[size], className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  className,
  children,
  ...rest
}: LinkProps & Look): ReactNode {
  return (
    <Link className={cx(BASE, VARIANTS[variant], SIZES[size], className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

export function IconButton({
  label,
  icon: Icon,
  variant = 'ghost',
  className,
  ...rest
}: ComponentProps<'button'> & Pick<Look, 'variant'> & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <Tooltip text={label}>
      <button
        type="button"
        aria-label={label}
        className={cx(BASE, VARIANTS[variant], 'size-8', className)}
        {...rest}
      >
        <Icon />
      </button>
    </Tooltip>
  );
}

/** In a card's header, the link to the full list. */
export function MoreLink({ to, children }: { to: string; children: ReactNode }): ReactNode {
  return (
    <ButtonLink to={to} size="sm" variant="ghost" className="-my-1 -mr-2">
      {children}
    </ButtonLink>
  );
}

export function TextLink(props: LinkProps): ReactNode {
  return <Link className="link" {...props} />;
}
