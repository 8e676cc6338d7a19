import { ERRANDS } from '#core/views/errand';
import { ask } from '#store/errands';
import { guarded, returns, routes, takes } from '../route';

export const errands = routes()
  .openapi(
    guarded({
      method: 'get',
      path: '/examples',
      summary: 'The examples, each with its study',
      responses: { 200: returns(ERRANDS.examples.output) },
    }),
    async (c) => c.json(await ask(c.env.store, 'examples', {}, c.req.raw.signal), 200),
  )
  .openapi(
    guarded({
      method: 'post',
      path: '/examples/{name}',
      summary: "Store an example's dataset, if it has one, and get its study to post",
      request: { params: ERRANDS.example.input },
      responses: { 200: returns(ERRANDS.example.output) },
    }),
    async (c) => c.json(await ask(c.env.store, 'example', c.req.valid('param'), c.req.raw.signal), 200),
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/models',
      summary: 'Ask each endpoint for its models, which also shows whether it can be called',
      responses: { 200: returns(ERRANDS.models.output) },
    }),
    async (c) => c.json(await ask(c.env.store, 'models', {}, c.req.raw.signal), 200),
  )
  .openapi(
    guarded({
      method: 'post',
      path: '/files',
      summary: "List a target's files",
      request: { body: takes(ERRANDS.files.input) },
      responses: { 200: returns(ERRANDS.files.output) },
    }),
    async (c) => c.json(await ask(c.env.store, 'files', c.req.valid('json'), c.req.raw.signal), 200),
  )
  .openapi(
    guarded({
      method: 'post',
      path: '/try',
      summary: 'Run an evaluator once on the baseline, and see its metrics',
      request: { body: takes(ERRANDS.try.input) },
      responses: { 200: returns(ERRANDS.try.output) },
    }),
    async (c) => c.json(await ask(c.env.store, 'try', c.req.valid('json'), c.req.raw.signal), 200),
  );
