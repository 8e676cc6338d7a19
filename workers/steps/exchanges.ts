import deferred from 'p-defer';
import type { Message, Said } from '#core/models/completion';
import type { ModelSpec } from '#core/study/model';
import type { Runner } from '../runner';
import type { StepContext } from './context';

/** A proposer's calls to its model. A reply is read while it is being stored; nothing may come of it until `stored`. */
export type Exchanges = {
  chat(model: ModelSpec, turn: number, messages: Message[]): Promise<Said>;
  stored(): Promise<unknown>;
};

export function openExchanges({ claim, onOutput }: StepContext, runner: Runner): Exchanges {
  let latest: Promise<unknown> = Promise.resolve();
  return {
    async chat(model, turn, messages) {
      await latest;
      const key = `step ${claim.number} turn ${turn}`;
      const fresh = claim.attempt === 1;
      const read = deferred<Said>();
      const storing = runner.chat({ model, messages, role: 'proposer', key, fresh, onRead: read.resolve });
      const reply = await Promise.race([read.promise, storing]);
      latest = storing;
      onOutput(`${reply.text}\n`);
      return reply;
    },
    stored: () => latest,
  };
}
