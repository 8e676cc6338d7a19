import type { ReactNode } from 'react';
import { Choice, Input } from './field';
import { select, useSelected } from './selection';

type Props = { name: string; label: string; options: { value: string; label: string }[]; find: string };

/** The bar above a list. The URL holds the option as `name`, unless it is "all", and the words as `find`. */
export function Filters({ name, label, options, find }: Props): ReactNode {
  return (
    <div className="flex flex-wrap justify-between gap-2 border-b p-2">
      <Choice
        label={label}
        options={options}
        value={useSelected(name) ?? 'all'}
        onChange={(value) => select({ [name]: value === 'all' ? null : value }, 'replaceState')}
      />
      <Input
        type="search"
        aria-label={find}
        placeholder={find}
        defaultValue={useSelected('find') ?? ''}
        onChange={({ target }) => select({ find: target.value || null }, 'replaceState')}
        className="w-full sm:w-64"
      />
    </div>
  );
}
