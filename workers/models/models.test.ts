import { describe, expect, test, vi } from 'vitest';
import { Outage, Refusal } from '#core/errors';
import { ContextOverflow, RequestRefused } from '#core/models/failure';
import { saveEndpoint } from '#store/endpoints';
import { completion } from '#testing/model-server';
import { KEY, modelsFixture, PRICED } from '#testing/models';

const error = (status, message, extra = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message, ...extra } },
});
const never = () => new Promise(() => {});
const inTurn =
  (...answers) =>
  ({ index }) =>
    answers[Math.min(index, answers.length - 1)];

describe('a call', () => {
  test('sends only what the user set, with the key', async () => {
    const { chat, server } = await modelsFixture(() => 'Hi');
    await chat();
    await chat({ model: { model: 'small', temperature: 0, maxTokens: 7 } });
    const messages = [{ role: 'user', content: 'Hello' }];
    expect(server.requests.map(({ body }) => body)).toEqual([
      { model: 'small', messages },
      { model: 'small', messages, temperature: 0, max_tokens: 7 },
    ]);
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test("never sends the environment's key to a stored endpoint that has none", async () => {
    const { chat, server, store } = await modelsFixture(() => 'Hi');
    vi.stubEnv('OPENAI_API_KEY', 'sk-of-the-environment');
    await saveEndpoint(store, { name: 'open', baseUrl: server.url });
    await chat({ model: { model: 'small', endpoint: 'open' } }).finally(vi.unstubAllEnvs);
    expect(server.requests[0].headers.authorization).toBeUndefined();
  });

  test('is paid for once, whichever worker asks again and however soon', async () => {
    const { chat, server, study } = await modelsFixture(() => completion('a\0b'));
    const request = { key: 'same', model: PRICED };
    const [first, second] = await Promise.all([chat(request), chat(request)]);
    expect(first).toMatchObject({ text: 'a\uFFFDb', usd: 0.005, replayed: false });
    expect(second).toEqual({ ...first, replayed: true });
    expect(await chat({ ...request, worker: 1 })).toEqual(second);
    expect(server.requests).toHaveLength(1);
    expect(await study()).toMatchObject({ usd: 0.005, tokens: 15, unpriced: 0 });
  });

  test('outside a study is not replayed', async () => {
    const { chat } = await modelsFixture(({ index }) => `${index}`);
    await chat({ studyId: null, key: 'same' });
    expect((await chat({ studyId: null, key: 'same' })).text).toBe('1');
  });

  test('that is abandoned in flight rejects at once, and its reply is still stored', async () => {
    const controller = new AbortController();
    let answer = (_text) => {};
    const { chat, server } = await modelsFixture(() => {
      controller.abort(new Error('paused'));
      return new Promise((resolve) => (answer = resolve));
    });
    await expect(chat({ key: 'same', signal: controller.signal })).rejects.toThrow('paused');
    answer('Late');
    expect(await chat({ key: 'same' })).toMatchObject({ text: 'Late', replayed: true });
    expect(server.requests).toHaveLength(1);
  });
});

test('replies are read as each kind of server writes them', async () => {
  const message = (fields) => completion(null, { message: { content: 'Yes', ...fields } });
  const parts = [
    { type: 'thinking', thinking: [] },
    { type: 'text', text: 'Yes' },
  ];
  const cases = [
    [message({ reasoning: 'Hmm' }), 'Yes', false],
    [message({ reasoning_content: 'Hmm' }), 'Yes', false],
    [message({ content: parts }), 'Yes', false],
    [message({ content: null, refusal: 'I cannot' }), 'I cannot', false],
    [completion('<think>Hmm</think>\n\nYes'), 'Yes', false],
    [completion('Hmm\n</think>\n\nYes'), 'Yes', false],
    [completion('Use <think>\n</think>\ntags'), 'Use <think>\n</think>\ntags', false],
    [completion('<think>Hmm, so'), '', true],
    [completion(null, { finish_reason: 'length' }), '', true],
    [completion(`You sent ${KEY}`), 'You sent [key]', false],
  ];
  const { chat } = await modelsFixture(({ index }) => cases[index][0]);
  for (const [, text, truncated] of cases) expect(await chat()).toMatchObject({ text, truncated });
});

test('cost comes from the server, the study or the price list, and an unknown price is not 0', async () => {
  const usage = (fields) => completion('Yes', {}, { usage: fields });
  const { chat, study } = await modelsFixture(
    inTurn(
      usage({ prompt_tokens: 1, completion_tokens: 1, cost: 0.25 }),
      usage({
        prompt_tokens: 100_000,
        completion_tokens: 0,
        prompt_tokens_details: { cached_tokens: 50_000 },
      }),
      usage(undefined),
    ),
  );
  expect((await chat()).usd).toBe(0.25);
  // Half of the input at $0.15 a million, and the cached half at $0.075.
  expect((await chat({ model: { model: 'gpt-4o-mini' } })).usd).toBeCloseTo(0.01125, 8);
  expect(await chat({ model: PRICED })).toMatchObject({ usd: 0.001, tokens: { output: 1 } });
  expect((await chat()).usd).toBeNull();
  expect(await study()).toMatchObject({ usd: expect.closeTo(0.26225, 8), unpriced: 1 });
});

describe('a failure', () => {
  const passing = [
    error(429, 'Too many tokens a minute'),
    error(429, 'Quota', { code: 'insufficient_quota' }, { 'retry-after-ms': '1' }),
    error(500, 'Oops'),
    { status: 502, body: '<html>Bad gateway</html>' },
    error(200, 'Provider returned error', { code: 502 }),
    { body: { choices: [] } },
    { body: '{"choices": [' },
    completion('Hal', { finish_reason: 'error' }),
    { drop: true },
  ];

  test('that passes is retried, so a third of bad answers changes no reply', async () => {
    const { chat, server } = await modelsFixture(({ index, prompt }) =>
      index % 3 === 0 ? passing[(index / 3) % passing.length] : `Re: ${prompt}`,
    );
    const items = Array.from({ length: 60 }, (_, item) => `${item}`);
    const replies = await Promise.all(items.map((content) => chat({ content })));
    expect(replies.map(({ text }) => text)).toEqual(items.map((item) => `Re: ${item}`));
    expect(server.requests).toHaveLength(90);
  });

  test('to answer in time is retried', async () => {
    const { chat } = await modelsFixture(({ index }) => (index === 0 ? never() : 'Yes'));
    expect((await chat({ model: { model: 'small', timeout: '500ms' } })).text).toBe('Yes');
  });

  test.each([
    ['retry-after-ms', '300'],
    ['retry-after', '0.3'],
  ])('with %s is not retried sooner', async (name, value) => {
    const times = [];
    const { chat } = await modelsFixture(() =>
      times.push(performance.now()) === 1 ? error(429, 'Slow down', {}, { [name]: value }) : 'Yes',
    );
    await chat();
    expect(times[1] - times[0]).toBeGreaterThan(290);
  });

  test('that lasts is an outage that names the cause and never the key', async () => {
    const { chat, server, study } = await modelsFixture(() => error(503, `Down for ${KEY}`));
    const failure = await chat().catch((thrown) => thrown);
    expect(failure).toBeInstanceOf(Outage);
    expect(failure.message).toContain('local answered 503: Down for [key].');
    expect(failure.cause).toBeUndefined();
    expect(server.requests).toHaveLength(13);
    expect(await study()).toMatchObject({ tokens: 0, unpriced: 0 });
  });

  test('that cannot pass is blamed on the account or on the request, at the first attempt', async () => {
    const ollama = { usage: { prompt_tokens: 4096, completion_tokens: 1 }, system_fingerprint: 'fp_ollama' };
    const cases = [
      [error(429, 'You exceeded your quota', { code: 'insufficient_quota' }), Outage],
      [error(429, 'Come back tomorrow', {}, { 'retry-after': '86400' }), Outage],
      [error(401, 'Incorrect API key'), Outage],
      [error(200, 'Out of money', { code: 402 }), Outage],
      [error(400, 'Your credit balance is too low'), Outage],
      [error(404, 'No such model'), Outage],
      [error(400, "Unsupported value: 'temperature' does not support 0"), Outage],
      [{ status: 307, headers: { location: '/elsewhere' } }, Outage],
      [error(400, 'Too long', { code: 'context_length_exceeded' }), ContextOverflow],
      [{ status: 400, body: { object: 'error', message: 'Maximum context length is 8' } }, ContextOverflow],
      [error(500, 'the request exceeds the available context size'), ContextOverflow],
      [completion('Yes', {}, ollama), ContextOverflow],
      [error(400, 'Messages must alternate'), RequestRefused],
      [error(403, 'Your input was flagged'), RequestRefused],
      [completion(null, { finish_reason: 'content_filter' }), RequestRefused],
    ];
    const { chat, server } = await modelsFixture(({ index }) => cases[index][0]);
    for (const [, kind] of cases) {
      const failure = await chat({ content: 'word '.repeat(6000) }).catch((thrown) => thrown);
      expect(failure.name, failure.message).toBe(kind.name);
    }
    expect(server.requests).toHaveLength(cases.length);
  });
});

test('preflight wants an endpoint, a key and, under a cap, a price, and spends nothing', async () => {
  const { models, server } = await modelsFixture(() => 'Yes');
  const refusal = (model, capped = false) =>
    models.checkModel({ model: 'small', ...model }, capped).then(
      () => null,
      (thrown) => thrown instanceof Refusal && thrown.message,
    );
  expect(await refusal({})).toBeNull();
  expect(await refusal({}, true)).toContain('price of "small" is unknown');
  expect(await refusal(PRICED, true)).toBeNull();
  expect(await refusal({ endpoint: 'other' })).toContain('No endpoint is named "other"');
  server.models = { status: 404, body: 'Not found' };
  expect(await refusal({})).toBeNull();
  server.models = error(401, `Bad key ${KEY}`);
  expect(await refusal({})).toContain('Bad key [key]. Check its key');
  server.models = { drop: true };
  expect(await refusal({})).toContain('could not be reached');
  expect(server.requests).toEqual([]);
});

test('preflight warns of a model that its endpoint does not list, and names the nearest', async () => {
  const { models, server } = await modelsFixture(() => 'Yes');
  expect(await models.checkModel({ model: 'smal' }, false)).toBeNull();
  server.models = { body: { data: [{ id: 'large' }, { id: 'small' }] } };
  expect(await models.checkModel({ model: 'small' }, false)).toBeNull();
  expect(await models.checkModel({ model: 'smal' }, false)).toContain('the nearest that it lists is "small"');
});
