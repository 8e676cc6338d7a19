import * as z from 'zod';
import { StudyFile } from './study';

/** For editors. It cannot say all that Belay checks, such as which keys go together. */
export function studyJsonSchema(): object {
  return { ...z.toJSONSchema(StudyFile, { io: 'input', reused: 'ref' }), title: 'Belay study file' };
}
