import { messageOf, Refusal } from '../../errors';
import { some } from '../../format';
import { RepoPath } from '../../study/fields';
import { requireExactJson } from '../exact-json';
import { decodeUtf8 } from '../utf8';
import { isLeftOut } from './form';
import { LIMITS, refuseAbove, refuseOversized, type Table } from './table';

/** `path` is relative to the folder of cases, with forward slashes. */
export type CaseFile = { path: string; bytes: Uint8Array; executable: boolean };

export type Case = {
  name: string;
  /** Paths are relative to the case. */
  fixture: CaseFile[];
  answer?: { value: unknown; bytes: Uint8Array };
};

const ANSWER_FILE = 'expected.json';

/** Each subfolder is a case, whose expected.json is kept apart from its fixture. Loose files are passed over. */
export function readCases(files: CaseFile[]): Case[] {
  refuseAbove(files.length, LIMITS.files, 'file');
  refuseOversized(files.reduce((sum, { bytes }) => sum + bytes.length, 0));
  const cases = new Map<string, Case>();
  const paths = new Set(files.map(({ path }) => path));
  if (paths.size < files.length) throw new Refusal('Two files of the cases have the same path.');
  for (const file of files.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const [name = '', ...inner] = file.path.split('/');
    if (!RepoPath.safeParse(file.path).success || inner.some((part) => part === '' || part === '.'))
      throw new Refusal(`The path ${JSON.stringify(file.path)} does not lie inside the folder of cases.`);
    if (inner.length === 0 || isLeftOut(file.path)) continue;
    const found: Case = cases.get(name) ?? { name, fixture: [] };
    cases.set(name, found);
    const path = inner.join('/');
    if (path.toLowerCase() !== ANSWER_FILE) {
      found.fixture.push({ ...file, path });
      continue;
    }
    try {
      found.answer = {
        value: requireExactJson(decodeUtf8(file.bytes, 'Save the file as UTF-8 text.')),
        bytes: file.bytes,
      };
    } catch (error) {
      throw new Refusal(`${file.path}: ${messageOf(error)}`);
    }
  }
  const all = [...cases.values()];
  const names = (which: (found: Case) => boolean): string => some(all.filter(which).map(({ name }) => name));
  if (all.length === 0)
    throw new Refusal(
      `The folder has no cases. Give each a subfolder with its files and its ${ANSWER_FILE}.`,
    );
  const empty = names(({ fixture }) => fixture.length === 0);
  if (empty) throw new Refusal(`A case needs a file besides ${ANSWER_FILE}. These have none: ${empty}.`);
  const unanswered = names(({ answer }) => !answer);
  if (unanswered && all.some(({ answer }) => answer))
    throw new Refusal(`Other cases have an ${ANSWER_FILE}, but these do not: ${unanswered}.`);
  return all;
}

/** The cases as a preview shows them. */
export function caseTable(cases: Case[]): Table {
  const rows = cases.map(({ name, fixture, answer }, index) => ({
    at: index + 1,
    cells: { case: name, files: fixture.map(({ path }) => path), expected: answer?.value ?? null },
  }));
  return { columns: ['case', 'files', 'expected'], rows, unit: 'Entry', flat: false, notes: [] };
}
