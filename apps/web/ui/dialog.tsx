import { Trash2, X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { useAction } from './api';
import { Button } from './button';
import { Form } from './field';
import { Failed } from './states';

type Props = { title: string; about: ReactNode; onClose(): void; children?: ReactNode };

/** Open for as long as it is rendered. */
export function Dialog({ title, about, onClose, children }: Props): ReactNode {
  const [opener] = useState(() => globalThis.document?.activeElement as HTMLElement | undefined);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-30 overflow-y-auto bg-[#0006] px-3 py-[10dvh]">
          <Radix.Content
            onCloseAutoFocus={() => opener?.focus()}
            className="relative mx-auto grid max-w-xl grid-cols-1 gap-4 rounded-xl border bg-surface p-5 shadow-2xl outline-none"
          >
            <div className="wrap-anywhere pr-8">
              <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
              <Radix.Description className="text-muted">{about}</Radix.Description>
            </div>
            {children}
            <Button
              tone="quiet"
              icon={X}
              aria-label="Close"
              onClick={onClose}
              className="absolute top-4 right-3"
            />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

type FormProps = Props & {
  submit: string;
  danger?: boolean;
  /** For one whose owner shows the outcome in its place. */
  stays?: boolean;
  action(): Promise<unknown>;
  stale?: string[];
};

/** Closes once its action has succeeded, and shows the cause when it has not. */
export function FormDialog({
  submit,
  danger,
  stays,
  action,
  stale,
  children,
  ...dialog
}: FormProps): ReactNode {
  const { mutate, isPending, error } = useAction(action, stale);
  return (
    <Dialog {...dialog}>
      <Form
        className="grid grid-cols-1 gap-4"
        onSubmit={() => mutate(undefined, { onSuccess: stays ? undefined : dialog.onClose })}
      >
        {children}
        <Failed error={error} />
        <div className="flex justify-end gap-2">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" tone={danger ? 'danger' : 'primary'} busy={isPending}>
            {submit}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

type DeleteProps = Pick<FormProps, 'about' | 'action' | 'stale'> & { name: string };

/** For a row of a table; asks first. */
export function DeleteButton({ name, ...dialog }: DeleteProps): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button
        tone="quiet"
        icon={Trash2}
        aria-label={`Delete ${name}`}
        onClick={() => setAsking(true)}
        className="relative -my-1"
      />
      {asking && (
        <FormDialog
          title={`Delete ${name}?`}
          submit="Delete"
          danger
          onClose={() => setAsking(false)}
          {...dialog}
        />
      )}
    </>
  );
}
