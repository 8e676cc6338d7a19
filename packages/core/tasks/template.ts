import { asText } from '../dataset/item';

/** A name starts with a letter, so JSON such as {{"a": 1}} is left alone. A backslash keeps the braces as text. */
const VARIABLE = /(\\?)\{\{ {0,20}([\p{L}_][\p{L}\p{M}\p{N}_. -]{0,500})\}\}/gu;

export function variablesIn(template: string): string[] {
  const names = [...template.matchAll(VARIABLE)].flatMap(([, escaped, name = '']) =>
    escaped ? [] : name.trim(),
  );
  return [...new Set(names)];
}

/** Whether a variable is one of these inputs, or a part of one. */
export function isAmong(variable: string, inputs: string[]): boolean {
  return inputs.some((input) => `${variable}.`.startsWith(`${input}.`));
}

/** A tag that is meant for an input and would stay as text: it has a filter, an index, or a name that no variable may have. */
export function unfillableTag(template: string, inputs: string[]): string | undefined {
  const tags = template.replace(VARIABLE, '').matchAll(/(?<!\\)\{\{([^{}]{1,500})\}\}/g);
  const namesInput = (inner: string): boolean =>
    inputs.includes(inner.trim()) ||
    (/[|[]/.test(inner) && isAmong(inner.replace(/[|[].*/s, '').trim(), inputs));
  return [...tags].find(([, inner = '']) => namesInput(inner))?.[0];
}

/** The value at a dotted path; a key that itself holds dots comes first. */
export function valueAt(value: unknown, path: string): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  const fields = value as Record<string, unknown>;
  if (Object.hasOwn(fields, path)) return fields[path];
  const [first = '', ...rest] = path.split('.');
  return rest.length > 0 && Object.hasOwn(fields, first) ? valueAt(fields[first], rest.join('.')) : undefined;
}

/** Values go in as they are, and are not themselves filled in. One that an item lacks is empty. */
export function fill(template: string, values: Record<string, unknown>): string {
  return template.replace(VARIABLE, (whole, escaped: string, name: string) =>
    escaped ? whole.slice(1) : asText(valueAt(values, name.trim()) ?? ''),
  );
}
