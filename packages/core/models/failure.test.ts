import { expect, test } from 'vitest';
import { failureOf } from './failure';

const error = (message, rest) => ({ error: { message, ...rest } });
const failed = (code, message) => ({
  type: 'response.failed',
  response: { instructions: 'Mind the context window, and the credit balance.', error: { code, message } },
});

test.each([
  ['account', 400, error('You have reached your specified API usage limits.')],
  ['account', 400, error('You have reached your specified workspace API usage limits.')],
  ['overflow', 400, error('input length and `max_tokens` exceed context limit: 197000 + 8192 > 200000')],
  ['refused', 403, error('Your input was flagged', { metadata: { flagged_input: 'my credit balance' } })],
  ['passing', 200, failed('server_error', 'The model failed.')],
  ['overflow', 200, failed('context_length_exceeded', 'Your input is too much.')],
  ['refused', 200, failed('invalid_prompt', 'Your prompt was flagged.')],
  ['passing', 503, error('The moderation service is down.')],
])('the kind is %s for a %i with %j', (kind, status, body) => {
  expect(failureOf(status, body, {}).kind).toBe(kind);
});

test('a failed response is described by its error, not by the request that it repeats', () => {
  expect(failureOf(200, failed('server_error', 'Oops'), {}).message).toBe('answered 200: Oops');
});
