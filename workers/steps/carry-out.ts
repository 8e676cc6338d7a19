import { tail } from '#core/format';
import { CapReached } from '#core/models/failure';
import { log } from '#store/log';
import { stopStudy } from '#store/studies/control';
import type { StudyRow } from '#store/studies/rows';
import { type Claim, faultStep, showStepLog } from '#store/studies/steps';
import type { Tools } from '../tools';
import type { StepContext } from './context';
import { measure } from './measure';
import { prepare } from './prepare';
import { propose } from './propose';
import { relate } from './relate';

const LIVE_LOG_MS = 500;
const LIVE_LOG_LENGTH = 4000;

/** Carries out a claimed step, showing its output as it comes. */
export async function carryOut(
  tools: Tools,
  claim: Claim,
  study: StudyRow,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools;
  const about = { study: claim.studyId, step: claim.number, kind: claim.body.kind, attempt: claim.attempt };
  let output = '';
  let shown = '';
  const showing = setInterval(() => {
    if (shown === output) return;
    shown = output;
    showStepLog(store, claim, shown).catch((error) => log.debug(error, 'A live log was not stored'));
  }, LIVE_LOG_MS);
  const onOutput = (text: string): void => {
    output = tail(output + text, LIVE_LOG_LENGTH);
  };
  try {
    await dispatch({ ...tools, claim, study, signal, onOutput });
    log.debug(about, 'A step is done');
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof CapReached) {
      const skipAudit = claim.body.kind === 'measure' && claim.body.phase === 'audit';
      await stopStudy(store, claim.studyId, { reason: 'usd', skipAudit });
    } else {
      log.warn({ ...about, err: error }, 'A step failed');
    }
    await faultStep(store, claim, error);
  } finally {
    clearInterval(showing);
  }
}

function dispatch(context: StepContext): Promise<void> {
  const step = context.claim.body;
  switch (step.kind) {
    case 'prepare':
      return prepare(context);
    case 'propose':
      return propose(context, step);
    case 'measure':
      return measure(context, step);
    case 'relate':
      return relate(context, step);
  }
}
