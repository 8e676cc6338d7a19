import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js';
import type { SandboxSpec } from '#core/study/sandbox';

export type Service = NonNullable<SandboxSpec['services']>[number];

/**
 * The first program in the sandbox. It tells the worker on descriptor 3 how far it has come. On 5 it gets the run's
 * variables, and then the word to start the command, so the clock runs outside. Services write to descriptor 4.
 * A service that exits with 0 has gone to the background, as `pg_ctl start` does.
 */
const SCRIPT = `
{ ulimit -c 0; ulimit -u "$1" || ulimit -p "$1"; echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null
echo up >&3
newline='
'
IFS= read -r word <&5 && eval "$word" || exit
task=$2; shift 2; index=0
while [ $# -gt 0 ]; do
  echo "starting $index" >&3
  ( { /bin/sh -c "$1" 3>&- || echo "died $index $?" >&3; } & ) </dev/null 5<&- >&4 2>&4
  until said=$(/bin/sh -c "$2" </dev/null 2>&1 3>&- 5<&-); do
    [ "$said" = "$before" ] || printf '%s\\n' "$said" >&4
    before=$said
    command -p sleep 0.02
  done
  shift 2; index=$((index + 1))
done
echo ready >&3
read -r word <&5 && exec /bin/sh -c "$task" 3>&- 4>&- 5<&-
`;

/** The kernel's own stop for processes that multiply between two looks of the watchdog. It counts threads too. */
function mostTasks(processes: number): number {
  return 8192 + 4 * processes;
}

export function launcherArguments(command: string, services: Service[], processes: number): string[] {
  const commands = services.flatMap(({ run, ready }) => [run, ready]);
  return ['/bin/sh', '-c', SCRIPT, 'sh', String(mostTasks(processes)), command, ...commands];
}

/** The launcher's first order: one line, whatever the values hold. */
export function variablesOrder(variables: string[]): string {
  const words = variables.map((variable) =>
    variable
      .split('\n')
      .map((line) => quote([line]))
      .join('"$newline"'),
  );
  return words.length > 0 ? `export ${words.join(' ')}\n` : '\n';
}
