import { expect, test } from 'vitest';
import { checkDatasetEvaluator } from './prepare-dataset';

test('a scorer may compare a field that only some answers have, and none that no answer has', async () => {
  const sample = ['{"city": "Oslo"}', { city: 'Rome', zip: 1 }].map((expected) => ({ input: {}, expected }));
  const check = (fields) =>
    checkDatasetEvaluator(
      { kind: 'dataset', task: { run: 'cat' }, scorers: [{ kind: 'fields', fields }] },
      { sample, inputs: [] },
    );
  await check(['city', 'zip']);
  await expect(check(['city', 'zpi'])).rejects.toThrow('the field zpi, which no expected answer has');
});
