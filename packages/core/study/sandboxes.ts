import { presetSandbox } from '../agents/presets';
import { PresetName } from './preset';
import type { SandboxSpec } from './sandbox';

/** Every `sandbox:` block of a study or a part of one, wherever it stands, with what its presets open. */
export function sandboxesOf(spec: object): SandboxSpec[] {
  function within(value: unknown): SandboxSpec[] {
    if (typeof value !== 'object' || value === null) return [];
    const preset = 'preset' in value && PresetName.safeParse(value.preset).data;
    if (preset) return [presetSandbox({ ...value, preset })];
    return Object.entries(value).flatMap(([key, child]) =>
      key === 'sandbox' && typeof child === 'object' ? [child as SandboxSpec] : within(child),
    );
  }
  return within(spec);
}
