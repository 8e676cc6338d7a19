import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Problem } from '#core/study/issues';
import { Button } from '../button';
import { Choice, Select } from '../field';
import { Disclosure } from '../page';
import { Notice } from '../states';
import { JsonField, LinesField, RecordField, ScalarField } from './inputs';
import { kindOf } from './kinds';
import { admits, blank, child, items, listIn, optionsOf, recordOf, type Shape, type Slot } from './slot';
import { inFormWords, titled, wordingOf } from './wording';

const MOST_IN_VIEW = 5;
export const GRID = 'grid min-w-0 grid-cols-[repeat(auto-fit,minmax(9rem,1fr))] gap-3';
const ROOMY_GRID = 'grid min-w-0 grid-cols-[repeat(auto-fit,minmax(min(12rem,100%),1fr))] gap-3';

/** Keys of which only one may be given. `children` stand beside its field. */
export function Either({
  slot,
  keys,
  children,
}: {
  slot: Slot;
  keys: string[];
  children?: ReactNode;
}): ReactNode {
  const [picked, pick] = useState(keys[0] as string);
  const record = recordOf(slot.value);
  const current = keys.find((key) => key in record) ?? picked;
  return (
    <>
      <Choice
        label={`${wordingOf(slot).label}: form`}
        options={keys.map((value) => ({ value, label: wordingOf(child(slot, value)).either ?? value }))}
        value={current}
        onChange={(next) => {
          pick(next);
          child(slot, current).set(undefined);
        }}
      />
      <div className={GRID}>
        <Any key={current} slot={child(slot, current)} />
        {children}
      </div>
    </>
  );
}

/** The keys of an object: the main ones, and the rest folded away. */
export function Keys({
  slot,
  except = [],
  more = 'More options',
}: {
  slot: Slot;
  except?: string[];
  more?: string;
}): ReactNode {
  const { properties = {}, required = [] } = slot.shape;
  const either = Object.keys(properties).filter((key) => wordingOf(child(slot, key)).either);
  const keys = Object.keys(properties).filter(
    (key) => !except.includes(key) && properties[key]?.const === undefined && !either.includes(key),
  );
  const main = keys
    .filter((key) => required.includes(key) || wordingOf(child(slot, key)).main)
    .sort((a, b) => Number(b === 'name') - Number(a === 'name'));
  const [shown, folded] = main.length > 0 ? [main, keys.filter((key) => !main.includes(key))] : [keys, []];
  const fields = (list: string[]): ReactNode => list.map((key) => <Any key={key} slot={child(slot, key)} />);
  const used = folded.filter((key) => child(slot, key).value !== undefined);
  return (
    <div className="col-span-full grid grid-cols-1 gap-2">
      <div className={shown.length > 4 ? ROOMY_GRID : GRID}>{fields(shown)}</div>
      {either.length > 0 && <Either slot={slot} keys={either} />}
      {folded.length > 0 && (
        <Disclosure summary={used.length > 0 ? `${more} (${used.join(', ')})` : more}>
          <div className={ROOMY_GRID}>{fields(folded)}</div>
        </Disclosure>
      )}
    </div>
  );
}

/** An option is told apart by its kind, its constant value, or the first key that it needs and others do not. */
function nameOf({ properties, required, const: constant, type }: Shape): string {
  const own = required?.find((key) => key !== 'model');
  return String(properties?.kind?.const ?? constant ?? own ?? type);
}

function holds(option: Shape, value: unknown): boolean {
  const record = recordOf(value);
  if (option.properties?.kind) return record.kind === option.properties.kind.const;
  if (option.type === 'object') return nameOf(option) in record;
  return option.const === undefined ? typeof value === option.type : value === option.const;
}

/** One of several shapes. What was typed under another comes back when that is picked again. */
function Union({ slot }: { slot: Slot }): ReactNode {
  const options = optionsOf(slot.shape);
  const [picked, pick] = useState<string>();
  const [earlier, setEarlier] = useState<Record<string, unknown>>({});
  const held = options.find((option) => holds(option, slot.value));
  // Emptying the field that tells an option apart must leave that option in view.
  if (held && nameOf(held) !== picked) pick(nameOf(held));
  const shape =
    held ??
    options.find((option) => (picked ? nameOf(option) === picked : slot.value && !option.properties?.kind));
  function change(name: string): void {
    const next = options.find((option) => nameOf(option) === name) ?? {};
    if (shape) setEarlier({ ...earlier, [nameOf(shape)]: slot.value });
    pick(name);
    slot.set(earlier[name] ?? blank(next));
  }
  const label = `${wordingOf(slot).label}: kind`;
  const kinds = options.map(nameOf).map((value) => ({ value, ...kindOf(slot.path, value) }));
  const current = kinds.find(({ value }) => shape && value === nameOf(shape));
  const about = current?.about ?? shape?.description?.replaceAll('`', '');
  return (
    <div className="col-span-full grid grid-cols-1 gap-3">
      {kinds.length > MOST_IN_VIEW ? (
        <Select
          aria-label={label}
          value={current?.value ?? ''}
          onChange={({ target }) => change(target.value)}
          className="w-fit max-w-full font-medium"
        >
          {!current && <option value="">Choose…</option>}
          {kinds.map((kind) => (
            <option key={kind.value} value={kind.value}>
              {kind.label}
            </option>
          ))}
        </Select>
      ) : (
        <Choice label={label} options={kinds} value={current?.value} onChange={change} />
      )}
      {about && <p className="-mt-1 text-muted text-xs">{about}</p>}
      {shape && shape.const === undefined && <Body slot={{ ...slot, shape }} />}
    </div>
  );
}

/** A slot's fields, with no heading of their own. */
export function Body({ slot }: { slot: Slot }): ReactNode {
  if (optionsOf(slot.shape).length > 1) return <Union slot={slot} />;
  return slot.shape.properties ? <Keys slot={slot} /> : <Any slot={slot} />;
}

type ListProps = { slot: Slot; footer?(item: Slot): ReactNode; actions?: ReactNode };

export function List({ slot, footer, actions }: ListProps): ReactNode {
  const { noun = 'entry' } = wordingOf(slot);
  // An entry's fields hold state of their own, which must not pass to its neighbour when it is removed.
  const [removals, setRemovals] = useState(0);
  return (
    <div className="grid grid-cols-1 gap-2">
      {items(slot).map((item, at) => (
        <fieldset
          key={`${removals} ${item.path}`}
          aria-label={`${titled(noun)} ${at + 1}`}
          className="flex min-w-0 items-start gap-1 rounded-lg border bg-canvas py-3 pr-1 pl-3"
        >
          <div className="grid flex-1 grid-cols-1 gap-3">
            <Body slot={item} />
            {footer?.(item)}
          </div>
          <Button
            tone="quiet"
            icon={Trash2}
            aria-label={`Remove ${noun} ${at + 1}`}
            onClick={() => {
              item.set(undefined);
              setRemovals(removals + 1);
            }}
          />
        </fieldset>
      ))}
      <div className="flex flex-wrap gap-2">
        <Button icon={Plus} onClick={() => slot.set([...listIn(slot.value), blank(slot.shape.items ?? {})])}>
          Add {noun}
        </Button>
        {actions}
      </div>
    </div>
  );
}

/** The right field for any slot. */
export function Any({ slot }: { slot: Slot }): ReactNode {
  const { shape } = slot;
  const { label, hint, main } = wordingOf(slot);
  const isList = shape.type === 'array';
  if (!admits(isList ? (shape.items ?? {}) : shape, 'object'))
    return isList ? <LinesField slot={slot} /> : <ScalarField slot={slot} />;
  if (shape.additionalProperties && !shape.properties)
    return Object.keys(shape.additionalProperties).length > 0 ? (
      <RecordField slot={slot} />
    ) : (
      <JsonField slot={slot} />
    );
  const inner = (
    <div className="grid grid-cols-1 gap-2">
      {hint && <p className="text-muted text-xs">{hint}</p>}
      {isList ? <List slot={slot} /> : <Body slot={slot} />}
    </div>
  );
  if (isList || main) {
    return (
      <fieldset className="col-span-full min-w-0">
        <legend className="mb-1 font-medium text-xs">{label}</legend>
        {inner}
      </fieldset>
    );
  }
  return (
    <Folded label={label} open={slot.value !== undefined}>
      <div className="ml-1.5 border-l pl-3">{inner}</div>
    </Folded>
  );
}

/** Starts open or shut, and is then the person's to fold. */
function Folded({ label, open, children }: { label: string; open: boolean; children: ReactNode }): ReactNode {
  const [atFirst] = useState(open);
  return (
    <Disclosure summary={label} open={atFirst}>
      {children}
    </Disclosure>
  );
}

export function Problems({ problems }: { problems: Problem[] }): ReactNode {
  return problems.length > 0 && <Notice tone="bad">{problems.map(inFormWords).join('\n')}</Notice>;
}
