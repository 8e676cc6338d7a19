import { expect, test } from 'vitest';
import { priceOf } from './price';
import { readUsage } from './usage';

const TOKENS = 100_000;
const cost = (model, usage, tier) => priceOf({ model }, undefined, tier)(readUsage(usage));

test("a write to OpenAI's cache costs a quarter more than plain input, in both protocols", () => {
  const plain = cost('gpt-6-sol', { prompt_tokens: TOKENS });
  const details = { cache_write_tokens: TOKENS };
  expect(cost('gpt-6-sol', { prompt_tokens: TOKENS, prompt_tokens_details: details })).toBeCloseTo(
    1.25 * plain,
  );
  expect(cost('gpt-6-sol', { input_tokens: TOKENS, input_tokens_details: details })).toBeCloseTo(
    1.25 * plain,
  );
});

test("a write to Anthropic's hour-long cache costs twice as much as plain input", () => {
  const written = {
    cache_creation_input_tokens: TOKENS,
    cache_creation: { ephemeral_1h_input_tokens: TOKENS },
  };
  expect(cost('claude-sonnet-4-5', written)).toBeCloseTo(
    2 * cost('claude-sonnet-4-5', { input_tokens: TOKENS }),
  );
});

test('a request for priority service is priced as one', () => {
  const usage = { prompt_tokens: TOKENS };
  expect(cost('gpt-5', usage, 'priority')).toBeCloseTo(2 * cost('gpt-5', usage));
});

test("with the user's own key behind OpenRouter, the provider's bill is added to OpenRouter's fee", () => {
  const usage = { prompt_tokens: 1, cost: 0.05, cost_details: { upstream_inference_cost: 1 } };
  expect(cost('any', { ...usage, is_byok: true })).toBe(1.05);
  expect(cost('any', { ...usage, is_byok: false })).toBe(0.05);
  expect(cost('gpt-5', { prompt_tokens: TOKENS, cost: 0, is_byok: true })).toBeGreaterThan(0);
});
