// Gives each column its use, and so turns rows into items.
import { asText, type ItemContent, isRecord } from '../../dataset/item';
import { splitNamed } from '../../dataset/splits';
import { Refusal } from '../../errors';
import { some } from '../../format';
import { nearest } from '../../nearest';
import type { Mapping } from '../../study/dataset';
import { parseExactJson } from '../exact-json';
import { giveaway } from './giveaway';
import { addPromptfooCell, assertionsIn, isPromptfooColumn } from './promptfoo';
import { isLangfuse } from './read';
import { columnKey, findColumn, isBlank, type Table } from './table';

/** `split` is the column that names each item's split. */
export type UploadMapping = Mapping & { split?: string };

/** Columns of these names hold answers, so they are never inputs by default. */
const ANSWERS = ['expectedOutput', 'ideal', 'expected'];
/** What an export of Langfuse's or of Belay's has beside an item's input. */
const BOOKKEEPING =
  /^(id|status|metadata|alsoaccepted|assertions|(dataset|project)(id|name)|source(trace|observation)id|(created|updated)at|htmlsourcepath)$/;

export type Uses = {
  inputs: string[];
  expected: string | null;
  metadata: string[];
  split: string | null;
  /** Whether the file is another tool's export or Belay's own, whose `input` holds an item's fields. */
  exported: boolean;
};

export function usesOf({ columns, flat }: Table, mapping: UploadMapping): Uses {
  const column = (name: string): string => {
    const found = findColumn(columns, name);
    if (found !== undefined) return found;
    throw new Refusal(
      `There is no column "${name}". The nearest is "${nearest(name, columns)[0]}"; the file has ${some(columns, 12)}.`,
    );
  };
  const exported =
    isLangfuse(columns) ||
    (!flat && ['input', 'assertions', 'metadata'].every((name) => columns.includes(name)));
  if (exported && columns.includes('fixture'))
    throw new Refusal('This file lists cases but does not hold their files. Upload their folder.');
  const answers = ANSWERS.flatMap((name) => findColumn(columns, name) ?? []);
  const expected =
    mapping.expected === undefined ? (answers[0] ?? null) : mapping.expected && column(mapping.expected);
  const split = mapping.split ? column(mapping.split) : null;
  const taken = [expected, split, ...(mapping.metadata ?? []).map(column)];
  const ordinary = columns.filter((name) => !isPromptfooColumn(name));
  const inputs =
    mapping.inputs?.map(column) ??
    ordinary.filter(
      (name) =>
        !taken.includes(name) && !answers.includes(name) && !(exported && BOOKKEEPING.test(columnKey(name))),
    );
  const twice = inputs.find((name) => taken.includes(name) || isPromptfooColumn(name));
  if (twice)
    throw new Refusal(
      `The column "${twice}" has another use, so it cannot be an input: the task would see it.`,
    );
  if (inputs.length === 0)
    throw new Refusal(`No column is left as an input. The file has ${some(columns, 12)}.`);
  return {
    inputs,
    expected,
    split,
    exported,
    metadata: ordinary.filter((name) => name !== expected && !inputs.includes(name)),
  };
}

function itemOf(
  cells: Record<string, unknown>,
  table: Table,
  uses: Uses,
  mapping: UploadMapping,
): ItemContent {
  const cell = (name: string): unknown => {
    const value = Object.hasOwn(cells, name) ? cells[name] : undefined;
    const mayBeJson = uses.exported && table.flat && /^\s*(["[{]|null$)/.test(String(value));
    const parsed = mayBeJson ? parseExactJson(String(value)) : undefined;
    return parsed === undefined ? value : parsed;
  };
  /** The columns as fields. In an export, an object in the column `spread` gives its own fields. */
  const fields = (names: string[], spread: string, spelling = names): Record<string, unknown> =>
    Object.fromEntries(
      names.flatMap((name, index) => {
        const value = cell(name);
        if (uses.exported && columnKey(name) === spread && isRecord(value)) return Object.entries(value);
        return value === undefined ? [] : [[spelling[index] as string, value]];
      }),
    );
  const own = uses.exported && !table.flat ? ['assertions', 'alsoAccepted'] : [];
  const item: ItemContent = {
    input: fields(uses.inputs, 'input', mapping.inputs),
    assertions: own.length > 0 ? assertionsIn(cells.assertions) : [],
    metadata: fields(
      uses.metadata.filter((name) => !own.includes(name)),
      'metadata',
    ),
  };
  for (const name of table.columns)
    if (isPromptfooColumn(name) && name !== uses.expected) addPromptfooCell(item, name, cells[name]);
  const lacking = mapping.inputs && uses.inputs.find((name) => cell(name) === undefined);
  if (lacking) throw new Refusal(`it has no "${lacking}"`);
  if (Object.values(item.input).every(isBlank)) throw new Refusal('its input is empty');
  if (uses.split) splitNamed(asText(cell(uses.split)));
  if (uses.expected === null) return item;

  const answer = cell(uses.expected);
  const listed = columnKey(uses.expected) === 'ideal' && Array.isArray(answer);
  const [expected, ...others] = listed
    ? answer
    : [answer, ...(own.length > 0 && Array.isArray(cells.alsoAccepted) ? cells.alsoAccepted : [])];
  // An empty cell is most often a label that was forgotten; in JSON, "" is written on purpose.
  if (!isBlank(expected) || (!table.flat && typeof expected === 'string')) item.expected = expected;
  else if (!uses.exported && item.assertions.length === 0)
    throw new Refusal(`it has no expected answer in "${uses.expected}"`);
  if (others.length > 0) item.alsoAccepted = others;
  return item;
}

/** Items are made as they are asked for, so that a large file is not in memory twice. */
export function* itemsOf(table: Table, mapping: UploadMapping): Generator<ItemContent> {
  const uses = usesOf(table, mapping);
  const telling = !mapping.inputs && uses.expected && giveaway(table, uses.inputs, uses.expected);
  if (telling)
    throw new Refusal(
      `The column "${telling}" tells the answer in "${uses.expected}" on every row, and the task would see it. Make it \`metadata\`, or name it among the \`inputs\` if that is meant.`,
    );
  for (const { at, cells } of table.rows) {
    try {
      yield itemOf(cells, table, uses, mapping);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(`${table.unit} ${at}: ${error.message}.`) : error;
    }
  }
}
