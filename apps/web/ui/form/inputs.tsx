import { Plus, X } from 'lucide-react';
import { createContext, type ReactNode, use, useState } from 'react';
import { toDotPath } from 'zod/v4/core';
import { Button } from '../button';
import { Field, Input, Select, TextArea } from '../field';
import { listIn, parseScalar, recordOf, type Shape, type Slot, showScalar } from './slot';
import { titled, type Wording, wordingOf } from './wording';

/** Values to offer while typing, by key. */
const Suggestions = createContext<Record<string, string[]>>({});

/** Adds to what the fields within are offered. */
export function Suggest({
  values,
  children,
}: {
  values: Record<string, string[]>;
  children: ReactNode;
}): ReactNode {
  return <Suggestions value={{ ...use(Suggestions), ...values }}>{children}</Suggestions>;
}

export function useSuggested(key: string): string[] | undefined {
  return use(Suggestions)[key];
}

const LONG_TEXT = 20_000;

/** What a person has typed, kept as typed for as long as it still means the slot's value. */
function useTyped<Typed>(
  slot: Slot,
  show: (value: unknown) => Typed,
  parse: (typed: Typed) => unknown,
): [Typed, (typed: Typed) => void] {
  const [typed, setTyped] = useState(() => show(slot.value));
  const current = JSON.stringify(show(parse(typed))) === JSON.stringify(show(slot.value));
  return [
    current ? typed : show(slot.value),
    (next) => {
      setTyped(next);
      slot.set(parse(next));
    },
  ];
}

/** The slot's own problem, without the path that opens the sentence. */
export function problemAt({ path, problems }: Slot): string | undefined {
  const name = toDotPath(path);
  const problem = problems.find((each) => toDotPath(each.path) === name);
  return problem?.message
    .replace(/.* is missing: give (text|a list)\.$/, 'Fill this in.')
    .replace(`${name}:`, 'Please')
    .replace(name, 'This')
    .replace('Please expected', 'Expected');
}

function isLong({ maxLength = 0 }: Shape): boolean {
  return maxLength >= LONG_TEXT;
}

/** Takes a document's text from a file of the person's. */
function LoadFile({ onLoad }: { onLoad(text: string): void }): ReactNode {
  return (
    <label className="cursor-pointer rounded text-accent outline-accent hover:underline has-focus-visible:outline-2">
      Load a file
      <input
        type="file"
        className="sr-only"
        onChange={({ target }) => target.files?.[0]?.text().then(onLoad)}
      />
    </label>
  );
}

export function ScalarField({ slot }: { slot: Slot }): ReactNode {
  const { shape, path } = slot;
  const { label, hint, example, wide, choices } = wordingOf(slot);
  const [text, type] = useTyped(slot, showScalar, (typed) => parseScalar(shape, typed));
  const offered = useSuggested(String(path.at(-1)));
  const options =
    shape.type === 'boolean'
      ? [
          ['true', 'Yes'],
          ['false', 'No'],
        ]
      : shape.enum?.map((value) => [value, choices?.[value] ?? titled(value)]);
  const isDocument = (shape.maxLength ?? 0) > LONG_TEXT;
  const control = {
    name: path.join('.'),
    value: text,
    onChange: ({ target }: { target: { value: string } }) => type(target.value),
  };
  return (
    <Field
      label={label}
      hint={hint}
      problem={problemAt(slot)}
      action={isDocument && <LoadFile onLoad={type} />}
      className={wide || isLong(shape) ? 'col-span-full' : ''}
    >
      {options ? (
        <Select {...control}>
          <option value="">{example ?? (shape.enum ? 'Choose…' : 'Default')}</option>
          {options.map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </Select>
      ) : isLong(shape) ? (
        <TextArea {...control} placeholder={example} className={isDocument ? 'min-h-28' : ''} />
      ) : (
        <Input {...control} placeholder={example} options={offered} />
      )}
    </Field>
  );
}

type TextProps = {
  slot: Slot;
  show(value: unknown): string;
  parse(typed: string): unknown;
  defaults: Partial<Wording>;
};

/** A value of several parts, typed as one text. */
function TextField({ slot, show, parse, defaults }: TextProps): ReactNode {
  const { label, hint = defaults.hint, example, wide = defaults.wide } = wordingOf(slot);
  const [text, type] = useTyped(slot, show, parse);
  return (
    <Field label={label} hint={hint} problem={problemAt(slot)} className={wide ? 'col-span-full' : ''}>
      <TextArea
        name={slot.path.join('.')}
        placeholder={example}
        value={text}
        onChange={({ target }) => type(target.value)}
      />
    </Field>
  );
}

/** A list of plain values, one a line. */
export function LinesField({ slot }: { slot: Slot }): ReactNode {
  const parseLine = (line: string): unknown => parseScalar(slot.shape.items ?? {}, line.trim()) ?? [];
  return (
    <TextField
      slot={slot}
      show={(value) => listIn(value).map(showScalar).join('\n')}
      parse={(typed) => (typed.trim() ? typed.split('\n').flatMap(parseLine) : undefined)}
      defaults={{ hint: 'One a line' }}
    />
  );
}

/** Text that is no JSON stays text, for the schema to explain. */
function parseJson(typed: string): unknown {
  try {
    return JSON.parse(typed);
  } catch {
    return typed || undefined;
  }
}

/** An object of any shape. */
export function JsonField({ slot }: { slot: Slot }): ReactNode {
  const show = (value: unknown): string => showScalar(value).replace(/^\{\}$/, '');
  return <TextField slot={slot} show={show} parse={parseJson} defaults={{ wide: true }} />;
}

/** Names with a plain value each. */
export function RecordField({ slot }: { slot: Slot }): ReactNode {
  const { label, hint, noun = 'entry', pair: [left, right] = ['Name', 'Value'] } = wordingOf(slot);
  const offered = useSuggested(left.toLowerCase());
  const shape = slot.shape.additionalProperties || {};
  const [rows, type] = useTyped(
    slot,
    (value) => Object.entries(recordOf(value)).map(([name, each]) => ({ name, text: showScalar(each) })),
    (typed) =>
      Object.fromEntries(
        typed.filter(({ name }) => name).map(({ name, text }) => [name, parseScalar(shape, text) ?? '']),
      ),
  );
  return (
    <fieldset className="col-span-full grid min-w-0 justify-items-start gap-1.5">
      <legend className="font-medium text-xs">{label}</legend>
      {hint && <p className="text-muted text-xs">{hint}</p>}
      {rows.map((row, at) => (
        <div key={String(at)} className="grid w-full grid-cols-[1fr_2fr_auto] items-start gap-2">
          <Input
            aria-label={`Name of ${noun} ${at + 1}`}
            placeholder={left}
            options={offered}
            value={row.name}
            onChange={({ target }) => type(rows.with(at, { ...row, name: target.value }))}
          />
          <TextArea
            aria-label={`Value of ${noun} ${at + 1}`}
            placeholder={right}
            value={row.text}
            onChange={({ target }) => type(rows.with(at, { ...row, text: target.value }))}
          />
          <Button
            tone="quiet"
            icon={X}
            aria-label={`Remove ${noun} ${at + 1}`}
            onClick={() => type(rows.toSpliced(at, 1))}
          />
        </div>
      ))}
      <Button icon={Plus} onClick={() => type([...rows, { name: '', text: '' }])}>
        Add {noun}
      </Button>
    </fieldset>
  );
}
