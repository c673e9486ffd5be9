import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const VARIANTS = {
  primary: 'bg-accent text-on-accent enabled:hover:opacity-90',
  danger: 'bg-bad text-on-accent enabled:hover:opacity-90',
  plain: 'border border-edge bg-surface enabled:hover:bg-sunken',
  quiet: 'text-muted enabled:hover:bg-sunken enabled:hover:text-ink',
};

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  small?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({
  variant = 'plain',
  small,
  icon,
  busy,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(
        'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap enabled:cursor-pointer disabled:opacity-50',
        small ? 'h-6 px-2 text-xs' : 'h-8',
        !small && (children ? 'px-3' : 'w-8'),
        VARIANTS[variant],
        className,
      )}
      {...rest}
    >
      {Icon && (
        <Icon
          aria-hidden
          className={clsx('shrink-0', small ? 'size-3' : 'size-4', busy && 'motion-safe:animate-spin')}
        />
      )}
      {children}
    </button>
  );
}
