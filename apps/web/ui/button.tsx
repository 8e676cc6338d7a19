import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from './link';

const TONES = {
  primary: 'bg-accent text-on-accent shadow-xs hover:opacity-90',
  plain: 'border bg-surface shadow-xs hover:bg-sunken',
  quiet: 'text-muted hover:bg-sunken hover:text-ink',
  danger: 'border bg-surface text-bad shadow-xs hover:bg-bad-soft',
};

type Look = { tone?: keyof typeof TONES; icon?: LucideIcon };

export function buttonClass(tone: Look['tone'] = 'plain'): string {
  return `inline-flex h-7.5 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md px-2.5 font-medium text-sm outline-offset-1 transition-colors disabled:pointer-events-none disabled:opacity-50 ${TONES[tone]}`;
}

export function Spinner(): ReactNode {
  return <LoaderCircle aria-hidden className="size-3.5 shrink-0 motion-safe:animate-spin" />;
}

type Props = ComponentProps<'button'> & Look & { busy?: boolean };

/** A button with only an icon needs an `aria-label`. */
export function Button({
  tone,
  icon: Icon,
  busy,
  disabled,
  children,
  className = '',
  ...rest
}: Props): ReactNode {
  return (
    <button
      type="button"
      title={rest['aria-label']}
      disabled={disabled || busy}
      className={`${buttonClass(tone)} ${className}`}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden className="size-3.5" />}
      {children}
    </button>
  );
}

export function LinkButton({
  tone,
  icon: Icon,
  children,
  ...rest
}: ComponentProps<typeof Link> & Look): ReactNode {
  return (
    <Link className={buttonClass(tone)} {...rest}>
      {Icon && <Icon aria-hidden className="size-3.5" />}
      {children}
    </Link>
  );
}
