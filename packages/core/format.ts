/** A figure for a sentence or a table: four significant digits, but never fewer than its whole part has. */
export function figure(value: number, digits = 4): string {
  const wholeDigits = Math.floor(Math.log10(Math.abs(value) || 1)) + 1;
  return String(Number(value.toPrecision(Math.min(15, Math.max(digits, wholeDigits)))));
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`;
}

/** How much of a text that is cut to `length` fits beside the ellipsis. */
function roomIn(length: number): number {
  return Math.max(0, Math.floor(length) - 1);
}

/** The first `length` characters. It leaves no half of an emoji, for which model servers refuse a request. */
export function head(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, roomIn(length)).toWellFormed()}…` : text;
}

/** Like `head` for the end, where a log's cause usually is. */
export function tail(text: string, length: number): string {
  return text.length > length ? `…${text.slice(text.length - roomIn(length)).toWellFormed()}` : text;
}

/** No break or control character is left by which text could start a line of its own. */
export function oneLine(text: string, length: number): string {
  return head(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), length).toWellFormed();
}

/** A Markdown code block that nothing in `text` can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

/** The first few of a list, and how many more there are. */
export function some(names: string[], shown = 5): string {
  const rest = names.length - shown;
  return names.slice(0, shown).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
