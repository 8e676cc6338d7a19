// Forms are drawn from the zod schemas, so whatever a study file can say has a field.
import * as z from 'zod';
import { explainIssues, type Path, type Problem } from '#core/study/issues';

/** The part of JSON Schema that forms read. */
export type Shape = {
  type?: string | string[];
  description?: string;
  const?: unknown;
  enum?: string[];
  maxLength?: number;
  items?: Shape;
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | false;
  required?: string[];
  oneOf?: Shape[];
  anyOf?: Shape[];
};

/** A place in a draft. Its value may be anything, since a person can type it as YAML. */
export type Slot = {
  shape: Shape;
  path: Path;
  value: unknown;
  set(value: unknown): void;
  /** Those of the whole draft. */
  problems: Problem[];
};

const shapes = new WeakMap<z.ZodType, Shape>();

export function rootSlot(
  schema: z.ZodType,
  value: unknown,
  set: Slot['set'],
  problems: Problem[] = [],
): Slot {
  const shape = shapes.get(schema) ?? (z.toJSONSchema(schema, { unrepresentable: 'any' }) as Shape);
  shapes.set(schema, shape);
  return { shape, path: [], value, set, problems };
}

export function problemsOf(schema: z.ZodType, value: unknown): Problem[] {
  const { error } = schema.safeParse(value);
  return error ? explainIssues(schema, value, error) : [];
}

export function recordOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && !Array.isArray(value) ? { ...value } : {};
}

export function listIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** Kinds that share a shape are an option each. */
export function optionsOf(shape: Shape): Shape[] {
  const { properties } = shape;
  if (properties?.kind?.enum)
    return properties.kind.enum.map((kind) => ({
      ...shape,
      properties: { ...properties, kind: { const: kind } },
    }));
  return (shape.oneOf ?? shape.anyOf)?.flatMap(optionsOf) ?? [shape];
}

export function admits(shape: Shape, ...types: string[]): boolean {
  return optionsOf(shape).some(({ type }) => [type].flat().some((each) => each && types.includes(each)));
}

/** An optional key is dropped once it is empty, which keeps the YAML short. */
export function child(slot: Slot, key: string): Slot {
  const record = recordOf(slot.value);
  return {
    ...slot,
    shape: slot.shape.properties?.[key] ?? {},
    path: [...slot.path, key],
    value: record[key],
    set(value) {
      const empty = typeof value === 'object' && value !== null && Object.keys(value).length === 0;
      const { [key]: _, ...others } = record;
      const dropped = value === undefined || (empty && !slot.shape.required?.includes(key));
      slot.set(dropped ? others : { ...record, [key]: value });
    },
  };
}

/** Setting an item to undefined removes it. */
export function items(slot: Slot): Slot[] {
  const list = listIn(slot.value);
  return list.map((value, at) => ({
    ...slot,
    shape: slot.shape.items ?? {},
    path: [...slot.path, at],
    value,
    set: (next) => slot.set(next === undefined ? list.toSpliced(at, 1) : list.with(at, next)),
  }));
}

/** What a new value of this shape starts as. */
export function blank(shape: Shape): unknown {
  const [first = shape] = optionsOf(shape);
  if (first.type === 'array')
    return admits(first.items ?? {}, 'object') ? [blank(first.items ?? {})] : undefined;
  if (first.type !== 'object') return first.const;
  const entries = first.required?.map((key) => [key, blank(first.properties?.[key] ?? {})]) ?? [];
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Typed text as the value that the shape wants. Text that fits nothing stays text, for the schema to explain. */
export function parseScalar(shape: Shape, text: string): unknown {
  if (text === '') return undefined;
  const number = Number(text);
  // Where text is allowed too, 007 and 1.10 stay as they were typed.
  const isNumber =
    admits(shape, 'string') && admits(shape, 'boolean') ? String(number) === text : text.trim() !== '';
  if (admits(shape, 'number', 'integer') && isNumber && Number.isFinite(number)) return number;
  if (admits(shape, 'boolean') && /^(true|false)$/.test(text)) return text === 'true';
  return admits(shape, 'null') && text === 'null' ? null : text;
}

export function showScalar(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
