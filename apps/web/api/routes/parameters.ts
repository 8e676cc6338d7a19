import { z } from '@hono/zod-openapi';
import { Sensitivity } from '#core/parameters/sensitivity';
import { readStudy } from '#store/studies/rows';
import { sensitivityOf } from '#store/studies/tuning';
import { guarded, returns, routes } from '../route';
import { StudyId } from './studies';

export const parameters = routes().openapi(
  guarded({
    method: 'get',
    path: '/studies/{id}/parameters',
    needs: 'read',
    summary: "Each parameter's sensitivity, and where checks start to fail; empty for other proposers",
    request: { params: StudyId },
    responses: { 200: returns(z.array(Sensitivity)) },
  }),
  async (c) => {
    const { db } = c.env.store;
    return c.json(await sensitivityOf(db, await readStudy(db, c.req.valid('param').id)), 200);
  },
);
