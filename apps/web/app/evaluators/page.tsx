'use client';
import type { ReactNode } from 'react';
import { Body } from '../../ui/form/fields';
import { Library } from '../definitions/library';
import { KnownModels } from '../settings/models';

export default function Evaluators(): ReactNode {
  return (
    <Library
      kind="evaluator"
      about="What turns a candidate into metrics."
      summary={({ kind, run }) => String(run ?? kind)}
      fields={(slot) => (
        <KnownModels>
          <Body slot={slot} />
        </KnownModels>
      )}
    />
  );
}
