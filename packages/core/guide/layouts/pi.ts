// pi-autoresearch keeps a session's files in .auto/, and formerly kept them as autoresearch.*.
import * as z from 'zod';
import { parseJson } from '../../json';
import { editableBy } from '../../tree/editable';
import { askObjective, type Plan, type Setting } from '../plan';
import { firstOf, type Repository } from '../repository';

const SESSION_FILES = ['!.auto', '!autoresearch.*'];
const Config = z.object({ type: z.literal('config'), metricName: z.string(), bestDirection: z.string() });

export function piScript(repository: Repository): string | undefined {
  return firstOf(repository, '.auto/measure.sh', 'autoresearch.sh');
}

/** The paths that open the lines of the prompt's "Files in Scope". */
function filesInScope(repository: Repository, prompt: string): string[] {
  const section = prompt.split(/^#+ /m).find((part) => /^files in scope/i.test(part)) ?? '';
  return [...section.matchAll(/^[\s|]*(?:[-*] )?(?:\*\*)?`?([\w.*/-]+)/gm)]
    .map(([, path = '']) => path.replace(/(?<=\w)\*\*$/, ''))
    .filter((path) => repository.paths.some(editableBy([path])));
}

export function pi({ repository, interview }: Setting): Plan {
  const textOf = (...names: string[]): string => repository.text(firstOf(repository, ...names) ?? '');
  const prompt = textOf('.auto/prompt.md', 'autoresearch.md');
  const config = textOf('.auto/log.jsonl', 'autoresearch.jsonl')
    .split('\n')
    .flatMap((line) => Config.safeParse(parseJson(line)).data ?? [])
    .at(-1);
  const [primary = '', name] = /\bprimary\b[^:\n]*:[\s*`]*([\w.µ]+).*/i.exec(prompt) ?? [];
  const better = config?.bestDirection ?? /\b(lower|higher) is better/i.exec(primary)?.[1]?.toLowerCase();
  const checks = firstOf(repository, '.auto/checks.sh', 'autoresearch.checks.sh');
  const scope = filesInScope(repository, prompt);
  const script = piScript(repository);
  return {
    evaluator: { kind: 'command', run: interview.ask('run', script && `bash ${script}`) },
    objective: askObjective(
      interview,
      config?.metricName ?? name,
      better ? (better === 'lower' ? 'minimize' : 'maximize') : undefined,
    ),
    edit: scope.length > 0 ? [...scope, ...SESSION_FILES] : undefined,
    check: checks && `bash ${checks}`,
    program: prompt,
  };
}
