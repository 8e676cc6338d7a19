import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { count, head } from '../format';
import { nearest } from '../nearest';

export type Path = (string | number)[];
/** `message` is a whole sentence that names the place; `path` leads to the key at fault. */
export type Problem = { path: Path; message: string };

type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

function child(value: unknown, key: PropertyKey): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined;
}

/** The plain schemas that may apply to a value, with wrappers removed and unions narrowed by their kind. */
function alternatives(schema: z.core.$ZodType, value: unknown): z.core.$ZodType[] {
  if (schema instanceof z.ZodPipe)
    return [schema.in, schema.out].flatMap((side) => alternatives(side, value));
  if (schema instanceof z.ZodLazy) return alternatives(schema.unwrap(), value);
  const { def } = schema._zod;
  if ('innerType' in def) return alternatives(def.innerType as z.core.$ZodType, value);
  if (!(schema instanceof z.ZodUnion)) return [schema];
  const tag = 'discriminator' in def ? String(def.discriminator) : null;
  return schema.options
    .filter((option) => tag === null || option._zod.propValues?.[tag]?.has(child(value, tag) as string))
    .flatMap((option) => alternatives(option, value));
}

function knownKeys(schema: z.core.$ZodType, value: unknown, [key, ...rest]: Path): string[] {
  return alternatives(schema, value).flatMap((option) => {
    if (key === undefined) return option instanceof z.ZodObject ? Object.keys(option.shape) : [];
    const inner =
      (option instanceof z.ZodObject && option.shape[key]) ||
      (option instanceof z.ZodArray && option.element) ||
      (option instanceof z.ZodRecord && option.valueType);
    return inner ? knownKeys(inner, child(value, key), rest) : [];
  });
}

function place(path: Path): string {
  return head(toDotPath(path), 200) || 'The top level';
}

function shown(value: unknown): string {
  if (value === null) return 'empty';
  if (typeof value === 'object') return KINDS[Array.isArray(value) ? 'array' : 'object'] as string;
  return typeof value === 'string' ? JSON.stringify(head(value, 60)) : String(value);
}

function either(options: unknown[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(options.map(String));
}

/** What an issue wants in the value's place; empty when the value is of the right kind. */
function expected(issue: Issue): unknown[] {
  if (issue.code === 'invalid_type') return [KINDS[issue.expected] ?? issue.expected];
  if (issue.code === 'invalid_value') return issue.values;
  if (issue.code !== 'invalid_union') return [];
  return 'options' in issue && issue.options ? issue.options : issue.errors.flat().flatMap(expected);
}

function bound(side: 'at least' | 'at most', limit: number, origin: string, inclusive = true): string {
  if (origin === 'array') return `must have ${side} ${count(limit, 'entry', 'entries')}`;
  if (origin === 'string') return `must have ${side} ${count(limit, 'character')}`;
  if (inclusive) return `must be ${side} ${limit}`;
  return `must be ${side === 'at least' ? 'above' : 'below'} ${limit}`;
}

function sentence(issue: Issue, path: Path, found: unknown): string {
  const at = place(path);
  const wanted = either([...new Set(expected(issue))]);
  if (wanted && found === undefined) return `${at} is missing: give ${wanted}.`;
  if (wanted) return `${at} must be ${wanted}, but is ${shown(found)}.`;
  if (issue.code === 'too_small')
    return `${at} ${bound('at least', Number(issue.minimum), issue.origin, issue.inclusive)}.`;
  if (issue.code === 'too_big')
    return `${at} ${bound('at most', Number(issue.maximum), issue.origin, issue.inclusive)}.`;
  const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
  return `${at}${message.startsWith('must ') ? '' : ':'} ${message.replace(/\.$/, '')}.`;
}

/** Of a union's forms, the one meant is the one that knows most of the keys. */
function foreignKeys(issues: Issue[]): number {
  return issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys' && issue.path.length === 0 ? issue.keys : [],
  ).length;
}

/** Zod's issues as plain sentences. An unknown key comes with the nearest key that is known at its place. */
export function explainIssues(schema: z.ZodType, value: unknown, error: z.ZodError): Problem[] {
  const explain = (issue: Issue, parent: Path): Problem[] => {
    const path = [...parent, ...(issue.path as Path)];
    if (issue.code === 'unrecognized_keys') {
      const known = knownKeys(schema, value, path);
      const where = path.length > 0 ? ` in ${place(path)}` : '';
      return issue.keys.map((key) => {
        const [near] = nearest(
          key,
          known.filter((other) => other !== key),
        );
        const hint = near ? ` The nearest known key is "${near}".` : '';
        return { path: [...path, key], message: `Unknown key ${shown(key)}${where}.${hint}` };
      });
    }
    if (issue.code === 'invalid_union') {
      const [ofRightKind] = issue.errors
        .filter((issues) => issues.every((inner) => inner.path.length > 0 || expected(inner).length === 0))
        .sort((a, b) => foreignKeys(a) - foreignKeys(b));
      if (ofRightKind) return ofRightKind.flatMap((inner) => explain(inner, path));
    }
    return [{ path, message: sentence(issue, path, path.reduce(child, value)) }];
  };
  return error.issues.flatMap((issue) => explain(issue, []));
}
