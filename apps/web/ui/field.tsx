import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useId } from 'react';

const CONTROL =
  'min-w-0 rounded-md border border-edge bg-surface px-2 text-ink placeholder:font-sans placeholder:text-faint aria-invalid:border-bad';

/** `options` are offered while typing; any other text will do too. */
export function Input({
  className = '',
  options,
  ...rest
}: ComponentProps<'input'> & { options?: string[] }): ReactNode {
  const list = useId();
  return (
    <>
      <input
        autoComplete="off"
        spellCheck={false}
        list={options && list}
        className={`${CONTROL} h-7.5 ${className}`}
        {...rest}
      />
      {options && (
        <datalist id={list}>
          {options.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>
  );
}

export function TextArea({ className = '', ...rest }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      rows={1}
      spellCheck={false}
      className={`${CONTROL} field-sizing-content max-h-96 resize-none py-1 font-mono text-xs/5 ${className}`}
      {...rest}
    />
  );
}

export function Select({ className = '', ...rest }: ComponentProps<'select'>): ReactNode {
  return <select className={`${CONTROL} h-7.5 cursor-pointer truncate pr-7 ${className}`} {...rest} />;
}

/** A form that the page sends itself. One in a dialog does not also send the form behind it. */
export function Form({
  onSubmit,
  ...rest
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit(): void }): ReactNode {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit();
      }}
      {...rest}
    />
  );
}

type CheckboxProps = { checked: boolean; onChange(checked: boolean): void; children: ReactNode };

export function Checkbox({ checked, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className="wrap-anywhere flex w-fit cursor-pointer items-center gap-2">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {children}
    </label>
  );
}

type FieldProps = {
  label: string;
  hint?: ReactNode;
  problem?: string;
  /** Stands across from the label. */
  action?: ReactNode;
  className?: string;
  children: ReactElement<ComponentProps<'input'>>;
};

/** Labels its one control, and ties the hint or the problem to it. */
export function Field({ label, hint, problem, action, className = '', children }: FieldProps): ReactNode {
  const id = useId();
  const note = problem ?? hint;
  return (
    <div className={`grid min-w-0 content-start gap-1 ${className}`}>
      <div className="relative flex justify-between gap-3 font-medium text-xs">
        <label htmlFor={id}>{label}</label>
        {action}
      </div>
      {cloneElement(children, {
        id,
        'aria-invalid': problem !== undefined,
        'aria-describedby': note ? `${id}-note` : undefined,
      })}
      {note && (
        <p id={`${id}-note`} className={`text-xs ${problem ? 'text-bad' : 'text-muted'}`}>
          {note}
        </p>
      )}
    </div>
  );
}

type ChoiceProps = {
  label: string;
  options: { value: string; label: string }[];
  value: unknown;
  onChange(value: string): void;
};

/** One of a few options, all in view. */
export function Choice({ label, options, value, onChange }: ChoiceProps): ReactNode {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex w-fit flex-wrap rounded-md bg-sunken p-0.5">
      {options.map((option) => (
        <label
          key={option.value}
          className="relative rounded px-2.5 py-0.75 font-medium text-muted outline-accent has-checked:bg-surface has-checked:text-ink has-checked:shadow-xs has-checked:ring has-checked:ring-line has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
