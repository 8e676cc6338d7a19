// Loaded only once a diff is on screen.
import { parse, type TokenType } from 'sugar-high/core';
import { lang, languages } from 'sugar-high/lang';

type Token = { text: string; className?: string };
export type Colouring = (line: string) => Token[];

const COLOURS: Partial<Record<TokenType, string>> = {
  keyword: 'text-accent',
  string: 'text-warn',
  class: 'text-literal',
  property: 'text-literal',
  comment: 'text-muted',
};

/** Prose, prompts included, stays plain. */
const PLAIN = ['markdown', 'plaintext'];

/** Each line is read alone, since a hunk may start inside a string or a comment. */
export function colouringFor(path: string): Colouring | undefined {
  const id = lang(path.split(/[./]/).at(-1) ?? '');
  const language = languages.find((each) => each.id === id && !PLAIN.includes(id));
  if (!language) return undefined;
  return (line) => {
    const tokens = parse(line, language.config).lines.flatMap((each) => each.tokens);
    // What is reviewed must be the line itself, whatever a tokenizer makes of it.
    if (tokens.map(({ value }) => value).join('') !== line) return [{ text: line }];
    return tokens.map(({ type, value }) => ({ text: value, className: COLOURS[type] }));
  };
}
