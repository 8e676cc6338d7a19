'use client';
import { type ReactNode, useEffect, useState } from 'react';
import { select, useSelected } from '../../../ui/selection';
import { Loaded, Loading } from '../../../ui/states';
import { useSpec } from '../use-study';
import { draftFrom } from './draft';
import { Wizard } from './wizard';

/** Makes another study's definition the draft, then leaves the address as for any new study. */
function Duplicate({ id }: { id: string }): ReactNode {
  const spec = useSpec(id);
  const study = spec.isFetchedAfterMount && spec.data;
  useEffect(() => {
    if (!study) return;
    draftFrom(study);
    select({ from: null }, 'replaceState');
  }, [study]);
  return <Loaded query={spec}>{() => <Loading />}</Loaded>;
}

export default function NewStudy(): ReactNode {
  const from = useSelected('from');
  // The draft is in the browser's storage, which the server cannot render.
  const [inBrowser, setInBrowser] = useState(false);
  useEffect(() => setInBrowser(true), []);
  if (from) return <Duplicate id={from} />;
  return inBrowser ? <Wizard /> : <Loading />;
}
