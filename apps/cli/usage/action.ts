// This folder declares each command's arguments and options; ../commands carries them out.
import { InvalidArgumentError } from 'commander';

export const JSON_OPTION = ['--json', 'print the result as JSON'] as const;

type Run = (...args: never[]) => Promise<number>;

/** An action whose result is the exit status. Its code is loaded when it is called, so that --help answers at once. */
export function lazily<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, Run>>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load())[name](...(args as never[]));
  };
}

export function toNumber(text: string): number {
  if (!Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}
