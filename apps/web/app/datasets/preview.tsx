import type { ReactNode } from 'react';
import type { UploadMapping } from '#core/formats/datasets/mapping';
import type { DatasetPreview } from '#core/views/dataset';
import { Select } from '../../ui/field';
import { CELL, HEADER } from '../../ui/table';
import { Cell } from './cell';

const USES = { input: 'Input', expected: 'Expected answer', split: 'Split', metadata: 'Metadata' };
type Use = keyof typeof USES;
type Uses = NonNullable<DatasetPreview['uses']>;

function chosenUse({ inputs, expected, split }: Uses, column: string): Use {
  if (column === expected) return 'expected';
  if (column === split) return 'split';
  return inputs.includes(column) ? 'input' : 'metadata';
}

/** A column that loses its use to another becomes metadata, so that no task sees answers by accident. */
function withUse(uses: Uses, column: string, use: Use): Uses {
  const single = (which: 'expected' | 'split'): string | null =>
    use === which ? column : uses[which] === column ? null : uses[which];
  const others = uses.inputs.filter((name) => name !== column);
  return {
    ...uses,
    inputs: use === 'input' ? [...others, column] : others,
    expected: single('expected'),
    split: single('split'),
  };
}

/** The likely uses of an ordinary file's columns, for a person to check. */
export function guessUses({ columns, uses }: DatasetPreview): Uses | undefined {
  if (!uses) return undefined;
  const answer = uses.inputs.find((name) =>
    /^(label|category|answer|intent|class|target|output|gold|ground.?truth)$/i.test(name),
  );
  const split = uses.inputs.find((name) => /^split$/i.test(name));
  const guessed = answer && !uses.expected && columns.length > 1 ? withUse(uses, answer, 'expected') : uses;
  return split ? withUse(guessed, split, 'split') : guessed;
}

/** Inputs are named only if they must be or are `meant`, since every row then has to have each. */
export function mappingOf(
  { inputs, expected, split }: Uses,
  { uses }: DatasetPreview,
  meant: boolean,
): UploadMapping {
  const usual = uses?.inputs ?? [];
  const narrowed = !meant && inputs.every((name) => usual.includes(name));
  const rest = narrowed ? { metadata: usual.filter((name) => !inputs.includes(name)) } : { inputs };
  return { expected, split: split ?? undefined, ...rest };
}

type Props = { preview: DatasetPreview; uses?: Uses; onChange(uses: Uses): void };

export function PreviewTable({ preview: { columns, items }, uses, onChange }: Props): ReactNode {
  return (
    <section aria-label="Preview" className="max-h-96 overflow-auto rounded-lg border">
      <table className="w-full text-left">
        <thead className="sticky top-0 bg-canvas">
          <tr>
            {columns.map((column) => (
              <th key={column} className={`${HEADER} py-2 align-top`}>
                <div className="max-w-60 truncate text-ink">{column}</div>
                {uses && !column.startsWith('__') && (
                  <Select
                    aria-label={`Use of ${column}`}
                    className="mt-1 font-normal"
                    value={chosenUse(uses, column)}
                    onChange={({ target }) => onChange(withUse(uses, column, target.value as Use))}
                  >
                    {Object.entries(USES).map(([value, label]) => (
                      <option key={value} value={value}>
                        {label}
                      </option>
                    ))}
                  </Select>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item, row) => (
            <tr key={row} className="border-t">
              {columns.map((column) => (
                <td key={column} className={`${CELL} py-1.5 align-top`}>
                  <Cell value={item[column]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
