import { HTTPException } from 'hono/http-exception';
import { NotFound, Outage, Refusal } from '#core/errors';
import { log } from '#store/log';
import { authorise, closedByDefault } from './guard';
import { foreignness } from './origin';
import { routes } from './route';
import { candidates } from './routes/candidates';
import { datasets } from './routes/datasets';
import { definitions } from './routes/definitions';
import { delivery } from './routes/delivery';
import { errands } from './routes/errands';
import { events } from './routes/events';
import { guide } from './routes/guide';
import { history } from './routes/history';
import { items } from './routes/items';
import { parameters } from './routes/parameters';
import { promotions } from './routes/promotions';
import { proposals } from './routes/proposals';
import { reviews } from './routes/reviews';
import { session } from './routes/session';
import { settings } from './routes/settings';
import { steering } from './routes/steering';
import { studies } from './routes/studies';
import { webhooks } from './routes/webhooks';

const v1 = routes()
  .route('/', session)
  .route('/', studies)
  .route('/', candidates)
  .route('/', reviews)
  .route('/', proposals)
  .route('/', history)
  .route('/', items)
  .route('/', datasets)
  .route('/', errands)
  .route('/', events)
  .route('/', guide)
  .route('/', parameters)
  .route('/', definitions)
  .route('/', steering)
  .route('/', delivery)
  .route('/', promotions)
  .route('/', webhooks)
  .route('/', settings);
export type V1 = typeof v1;

v1.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
v1.get('/openapi.json', authorise('signIn'), (c) =>
  c.json(
    v1.getOpenAPI31Document({
      openapi: '3.1.0',
      info: { title: 'Belay', version: '1' },
      servers: [{ url: '/api/v1' }],
      security: [{ token: [] }],
    }),
  ),
);

/** The HTTP API. Call it as `api.fetch(request, instance)`. */
export const api = routes();

api.use(async (c, next) => {
  const refusal = foreignness(c.env.publicUrl, c.req.raw.headers);
  if (refusal) throw new HTTPException(403, { message: refusal });
  await next();
  c.res.headers.set('X-Content-Type-Options', 'nosniff');
});
api.get('/api/health', async (c) => {
  await c.env.store.db.$queryRaw`SELECT 1`;
  return c.json({ status: 'ok' });
});
api.use('/api/v1/*', closedByDefault);
api.route('/api/v1', v1);
api.notFound((c) => c.json({ error: 'There is no such route. See /api/v1/openapi.json.' }, 404));
api.onError((error, c) => {
  if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
  if (error instanceof Refusal)
    return c.json({ error: error.message }, error instanceof NotFound ? 404 : 400);
  if (error instanceof Outage) return c.json({ error: error.message }, 503);
  log.error(error, `${c.req.method} ${c.req.path} failed`);
  return c.json({ error: "Belay failed; the server's log has the cause." }, 500);
});
