import type { PresetName } from '../study/preset';

/** A target as the recognisers see it. */
export type Repository = {
  paths: string[];
  /** Empty for a file that is absent, or that `isTelling` passed over. */
  text(path: string): string;
  /** Whether the worker's machine has this program, or this folder under ~/. */
  machineHas(name: string): boolean;
};

/** Whether a file's text, and not just its name, bears on a draft. */
export function isTelling(path: string): boolean {
  return !path.includes('/') || /^\.auto\/|_test\.go$|^configs?\/[^/]+$/.test(path);
}

export function pathsLike({ paths }: Repository, pattern: RegExp): string[] {
  return paths.filter((path) => pattern.test(path));
}

export function installedAgent({ machineHas }: Repository): PresetName | undefined {
  if (machineHas('claude')) return 'claude-code';
  return machineHas('codex') ? 'codex' : undefined;
}

/** The first of these names that is a file. */
export function firstOf({ paths }: Repository, ...names: string[]): string | undefined {
  return names.find((name) => paths.includes(name));
}
