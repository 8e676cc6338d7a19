import type { ReactNode } from 'react';
import { ModelSpec } from '#core/study/model';
import { Button } from '../../../ui/button';
import { Any } from '../../../ui/form/fields';
import { child, recordOf, rootSlot, type Slot } from '../../../ui/form/slot';
import { useCatalogues } from '../../settings/models';
import { pricesIn, withPrice } from './models';

const Price = ModelSpec.shape.price.unwrap();

/** A dollar cap needs every model's price, so those that Belay may not know are asked for beside it. */
export function Prices({ draft }: { draft: Slot }): ReactNode {
  const listed = useCatalogues().data?.flatMap(({ models }) => models) ?? [];
  const open = [...pricesIn(draft.value)].filter(
    ([model]) => !listed.some(({ name, priced }) => name === model && priced),
  );
  if (open.length === 0) return null;
  return (
    <div className="col-span-full grid grid-cols-1 gap-3 rounded-lg border bg-canvas p-3">
      <p className="text-muted text-xs">
        The dollar cap needs each model's price, in dollars per million tokens. Belay knows those of the large
        providers.
      </p>
      {open.map(([model, price]) => {
        const slot = rootSlot(Price, price, (next) =>
          draft.set(withPrice(draft.value, model, Object.keys(recordOf(next)).length > 0 ? next : undefined)),
        );
        return (
          <fieldset
            key={model}
            aria-label={`Price of ${model}`}
            className="grid min-w-0 grid-cols-[1fr_1fr_auto] items-end gap-x-3 gap-y-1 sm:grid-cols-[2fr_1fr_1fr_auto]"
          >
            <code className="wrap-anywhere text-xs/7.5 max-sm:col-span-full">{model}</code>
            <Any slot={child(slot, 'input')} />
            <Any slot={child(slot, 'output')} />
            <Button onClick={() => slot.set({ input: 0, output: 0 })}>It is free</Button>
          </fieldset>
        );
      })}
    </div>
  );
}
