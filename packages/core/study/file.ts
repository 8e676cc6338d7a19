import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Pair,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml';
import { messageOf, Refusal } from '../errors';
import { count } from '../format';
import { explainIssues, type Path, type Problem } from './issues';
import { StudyFile } from './study';

const MAX_CHARACTERS = 4_000_000;
/** The YAML parser's check for repeated keys is quadratic, so the count of tokens has a limit too. */
const MAX_TOKENS = 100_000;
const MAX_DEPTH = 32;
const MAX_ALIASES = 200;
const MAX_PROBLEMS = 50;

const TOO_DEEP = `The study file is nested more than ${MAX_DEPTH} levels deep.`;

const SYNTAX: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces: YAML does not allow tabs there.',
  DUPLICATE_KEY: 'This key is given twice.',
  MULTIPLE_DOCS: 'A second document starts here; a study file holds one.',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put quotes around a value that holds ": ".',
  RESOURCE_EXHAUSTION: TOO_DEEP,
};

/** What copying and editors leave in a file. The parser's own words for these name neither the cause nor its line. */
const LEFTOVERS: [RegExp, string][] = [
  [/^```/m, 'Remove the code fence (```) around the study.'],
  [
    /^[ -]*[\w.]+:\u00a0|^ *\u00a0/m,
    'This line has a no-break space, as text from a web page does. Type a plain space.',
  ],
  [/^ *\t+ *[\w-]/m, SYNTAX.TAB_AS_INDENT as string],
];

function refuseOversized(text: string): void {
  if (text.length > MAX_CHARACTERS)
    throw new Refusal(`The study file is longer than ${count(MAX_CHARACTERS, 'character')}.`);
  let tokens = 0;
  for (const _ of new Lexer().lex(text))
    if (++tokens > MAX_TOKENS)
      throw new Refusal(`The study file has more than ${count(MAX_TOKENS, 'YAML token')}.`);
}

/** Where the deepest part of `path` that the file has is written. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === String(key)) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}

function plainValue(document: Document): unknown {
  visit(document, (_key, _node, ancestors) => {
    if (ancestors.filter((node) => isMap(node) || isSeq(node)).length > MAX_DEPTH)
      throw new Refusal(TOO_DEEP);
  });
  try {
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (error) {
    throw new Refusal(
      `The study file's aliases cannot be read (at most ${MAX_ALIASES} uses; put quotes around a glob that starts with *): ${messageOf(error)}`,
    );
  }
}

/** What the file says, whether or not that is a whole study, and a way to refuse it by line. */
export function readStudyDraft(text: string): { value: unknown; refuse(problems: Problem[]): Refusal } {
  refuseOversized(text);
  const lineCounter = new LineCounter();
  const source = text.replace(/^\uFEFF/, '').replace(/\r(?!\n)/g, '\n');
  const document = parseDocument(source, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    stringKeys: true,
  });
  const refusal = (problems: { offset: number; message: string }[]): Refusal => {
    const sorted = problems.toSorted((a, b) => a.offset - b.offset);
    const lines = [
      ...new Set(
        sorted.map(({ offset, message }) => `  line ${lineCounter.linePos(offset).line}: ${message}`),
      ),
    ];
    const rest = lines.length > MAX_PROBLEMS ? [`  and ${lines.length - MAX_PROBLEMS} more`] : [];
    return new Refusal(
      [
        `The study file has ${count(lines.length, 'problem')}:`,
        ...lines.slice(0, MAX_PROBLEMS),
        ...rest,
      ].join('\n'),
    );
  };

  const syntax = document.errors.map(({ pos, code, message }) => ({
    offset: pos[0],
    message: SYNTAX[code] ?? `${message}.`,
  }));
  if (syntax.length > 0) {
    const leftovers = LEFTOVERS.map(([pattern, message]) => ({ offset: source.search(pattern), message }));
    // Within a block of text these are allowed, so one counts only beside a line that the parser refused.
    const lineOf = ({ offset }: { offset: number }): number => lineCounter.linePos(offset).line;
    const cause = leftovers.find(
      (found) => found.offset >= 0 && syntax.some((error) => Math.abs(lineOf(error) - lineOf(found)) <= 1),
    );
    throw refusal(cause ? [cause] : syntax);
  }
  const value = plainValue(document);
  // YAML reads "!" as a tag, and would drop it from `run: ! grep x` without a word.
  visit(document, {
    Node(_key, { tag, range }) {
      if (tag?.startsWith('!'))
        syntax.push({ offset: range?.[0] ?? 0, message: 'Put quotes around a value that starts with "!".' });
    },
  });
  if (syntax.length > 0) throw refusal(syntax);
  if (value === null)
    throw new Refusal('The study file is empty. It needs target, proposer, evaluators and objective.');

  return {
    value,
    refuse: (problems) =>
      refusal(problems.map(({ path, message }) => ({ offset: offsetOf(document, path), message }))),
  };
}

/** Reads a study in YAML or JSON. The Refusal lists each problem with its line. */
export function parseStudyFile(text: string): StudyFile {
  const { value, refuse } = readStudyDraft(text);
  const result = StudyFile.safeParse(value);
  if (result.success) return result.data;
  throw refuse(explainIssues(StudyFile, value, result.error));
}

/** Keys come in the schema's order, and short lists and entries stay on one line. */
export function studyToYaml(study: StudyFile): string {
  const document = new Document(StudyFile.safeParse(study).data ?? study, { aliasDuplicateObjects: false });
  // A draft that is not yet a study has not been put in order by the schema.
  const rank = ({ key }: Pair): number => Object.keys(StudyFile.shape).indexOf(String(key));
  if (isMap(document.contents)) document.contents.items.sort((a, b) => rank(a) - rank(b));
  visit(document, {
    Map(_key, map) {
      map.items.sort((a, b) => Number(String(b.key) === 'kind') - Number(String(a.key) === 'kind'));
    },
  });
  visit(document, {
    Collection(key, node) {
      const values = isMap(node) ? node.items.map((pair) => pair.value) : node.items;
      const short =
        values.every((item) => isScalar(item) && !String(item.value).includes('\n')) &&
        String(node).length <= 90;
      node.flow = short && (isSeq(node) || typeof key === 'number' || values.length === 0);
    },
  });
  return document.toString({ lineWidth: 0 });
}
