import { addAbortListener, setMaxListeners } from 'node:events';

/** Hundreds of calls may share one step's signal, which Node would report as a leak. */
export function onAbort(signal: AbortSignal, listener: () => void): Disposable {
  setMaxListeners(0, signal);
  return addAbortListener(signal, listener);
}

/** Rejects with the signal's reason as soon as it aborts. `work` itself goes on. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const listening = onAbort(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(() => listening[Symbol.dispose]());
  });
}
