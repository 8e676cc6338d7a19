import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import type { ReactNode } from 'react';

type MenuItem = { label: string; icon?: LucideIcon; checked?: boolean; onSelect(): void };

/** `children` is the button that opens it. Pass `false` for an item that does not apply. */
export function Menu({ items, children }: { items: (MenuItem | false)[]; children: ReactNode }): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="z-40 max-h-80 min-w-44 overflow-y-auto rounded-lg border bg-surface p-1 shadow-lg outline-none"
        >
          {items
            .filter((item) => item !== false)
            .map(({ label, icon: Icon, checked, onSelect }) => (
              <Radix.Item
                key={label}
                onSelect={onSelect}
                className="flex cursor-pointer items-center gap-2 rounded px-2 py-1.5 outline-none data-highlighted:bg-sunken"
              >
                {Icon && <Icon aria-hidden className="size-3.5 text-muted" />}
                {label}
                {checked && <Check aria-label="In use" className="ml-auto size-3.5 text-accent" />}
              </Radix.Item>
            ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
