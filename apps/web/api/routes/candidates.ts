import { z } from '@hono/zod-openapi';
import { CandidateDetail } from '#core/views/candidate';
import { candidateDetail } from '#store/studies/candidate-detail';
import { compareCandidates } from '#store/studies/exports';
import { guarded, returns, routes } from '../route';
import { Counter, StudyId } from './studies';

const params = StudyId.extend({ number: Counter });

export const candidates = routes()
  .openapi(
    guarded({
      method: 'get',
      path: '/studies/{id}/candidates/{number}',
      needs: 'read',
      summary: 'A candidate with its diff, measurements, brief and reply',
      request: { params },
      responses: { 200: returns(CandidateDetail) },
    }),
    async (c) => {
      const { id, number } = c.req.valid('param');
      return c.json(await candidateDetail(c.env.store.db, id, number), 200);
    },
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/studies/{id}/candidates/{number}/diff',
      needs: 'read',
      summary: "The diff from another candidate's tree to this one's",
      request: { params, query: z.object({ from: Counter }) },
      responses: { 200: returns(z.object({ diff: z.string() })) },
    }),
    async (c) => {
      const { id, number } = c.req.valid('param');
      const patch = await compareCandidates(c.env.store, id, c.req.valid('query').from, number);
      return c.json({ diff: patch.toString() }, 200);
    },
  );
