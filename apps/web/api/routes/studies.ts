import { z } from '@hono/zod-openapi';
import { StudySpec } from '#core/study/study';
import { ExportFormat, Steering, StudyListing, StudyResult, StudyUpdate } from '#core/views/study';
import {
  archiveStudy,
  createStudy,
  deleteStudy,
  pauseStudy,
  resumeStudy,
  steerStudy,
  stopStudy,
} from '#store/studies/control';
import { exportStudy } from '#store/studies/exports';
import { readStudy } from '#store/studies/rows';
import { listStudies, studyResult, studyUpdate } from '#store/studies/views';
import { DONE, guarded, returns, routes, takes } from '../route';

export const StudyId = z.object({ id: z.string().max(100) });
/** The largest number that Postgres stores as an integer: nothing comes after it. */
export const LATEST = 2 ** 31 - 1;
export const Counter = z.coerce.number<string | number>().int().min(0).max(LATEST);

const FILE_NAMES = {
  patch: 'belay.patch',
  series: 'belay.mbox',
  files: 'files.zip',
  report: 'report.md',
  tsv: 'results.tsv',
  yaml: 'study.yaml',
};
const request = { params: StudyId };

export const studies = routes()
  .openapi(
    guarded({
      method: 'get',
      path: '/studies',
      needs: 'read',
      summary: 'All studies, newest first',
      responses: { 200: returns(z.array(StudyListing)) },
    }),
    async (c) => c.json(await listStudies(c.env.store.db), 200),
  )
  .openapi(
    guarded({
      method: 'post',
      path: '/studies',
      summary: 'Start a study. With hold, it pauses once preflight has passed',
      request: { query: z.object({ hold: z.stringbool().optional() }), body: takes(StudySpec) },
      responses: { 201: returns(StudyId) },
    }),
    async (c) =>
      c.json({ id: await createStudy(c.env.store, c.req.valid('json'), c.req.valid('query').hold) }, 201),
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/studies/{id}',
      needs: 'read',
      summary: 'The result so far',
      request,
      responses: { 200: returns(StudyResult) },
    }),
    async (c) => c.json(await studyResult(c.env.store.db, c.req.valid('param').id), 200),
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/studies/{id}/updates',
      needs: 'read',
      summary: 'The state of a study, with the candidates that changed after a revision',
      request: { ...request, query: z.object({ since: Counter.optional() }) },
      responses: { 200: returns(StudyUpdate) },
    }),
    async (c) =>
      c.json(
        await studyUpdate(c.env.store.db, c.req.valid('param').id, c.req.valid('query').since ?? 0),
        200,
      ),
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/studies/{id}/spec',
      needs: 'read',
      summary: "The study's definition",
      request,
      responses: { 200: returns(StudySpec) },
    }),
    async (c) => c.json((await readStudy(c.env.store.db, c.req.valid('param').id)).spec, 200),
  )
  .openapi(
    guarded({
      method: 'patch',
      path: '/studies/{id}',
      summary: 'Change the name, program, stop rules, parallelism or review mode',
      request: { ...request, body: takes(Steering) },
      responses: DONE,
    }),
    async (c) => {
      await steerStudy(c.env.store, c.req.valid('param').id, c.req.valid('json'), c.var.user);
      return c.body(null, 204);
    },
  )
  .openapi(
    guarded({
      method: 'put',
      path: '/studies/{id}/archived',
      summary: 'Archive a study that is not running, or bring it back',
      request: { ...request, body: takes(z.strictObject({ archived: z.boolean() })) },
      responses: DONE,
    }),
    async (c) => {
      await archiveStudy(c.env.store, c.req.valid('param').id, c.req.valid('json').archived);
      return c.body(null, 204);
    },
  )
  .openapi(
    guarded({
      method: 'delete',
      path: '/studies/{id}',
      summary: 'Delete a study for good',
      request,
      responses: DONE,
    }),
    async (c) => {
      await deleteStudy(c.env.store, c.req.valid('param').id);
      return c.body(null, 204);
    },
  )
  .openapi(
    guarded({
      method: 'post',
      path: '/studies/{id}/pause',
      summary: 'Pause; running steps finish',
      request,
      responses: DONE,
    }),
    async (c) => {
      await pauseStudy(c.env.store, c.req.valid('param').id);
      return c.body(null, 204);
    },
  )
  .openapi(
    guarded({ method: 'post', path: '/studies/{id}/resume', summary: 'Resume', request, responses: DONE }),
    async (c) => {
      await resumeStudy(c.env.store, c.req.valid('param').id);
      return c.body(null, 204);
    },
  )
  .openapi(
    guarded({
      method: 'post',
      path: '/studies/{id}/stop',
      summary: 'End the climb, then audit and confirm what was kept',
      request: { ...request, query: z.object({ skipAudit: z.stringbool().optional() }) },
      responses: DONE,
    }),
    async (c) => {
      await stopStudy(c.env.store, c.req.valid('param').id, { reason: 'user', ...c.req.valid('query') });
      return c.body(null, 204);
    },
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/studies/{id}/export',
      needs: 'read',
      summary: 'The patch, its series of commits, the final files, a report, results.tsv or the study file',
      request: { ...request, query: z.object({ format: ExportFormat.default('patch') }) },
      responses: { 200: { description: 'The file' } },
    }),
    async (c) => {
      const { format } = c.req.valid('query');
      const file = await exportStudy(c.env.store, c.req.valid('param').id, format);
      return c.body(Buffer.from(file), 200, {
        'Content-Type': 'application/octet-stream',
        'Content-Disposition': `attachment; filename="${FILE_NAMES[format]}"`,
      });
    },
  );
