import { expect, test } from 'vitest';
import { presetSandbox } from '../agents/presets';
import { combineSandboxes } from './sandbox';

const study = { model: { endpoint: 'work', model: 'small' } };

test("an agent calls the study's endpoint, with its own model", () => {
  expect(combineSandboxes(study, presetSandbox({ preset: 'codex' })).model).toEqual({ endpoint: 'work' });
});

test.each([{ endpoint: 'home' }, { model: 'large' }])('a command that names %j keeps to that', (model) => {
  expect(combineSandboxes(study, { model }).model).toEqual(model);
});
