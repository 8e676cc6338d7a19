import { expect, test } from 'vitest';
import { editableBy } from './editable';

test.each(['!tests', '!tests/', '!./tests', '!/tests', '!/tests/*'])(
  '%s keeps that folder from edits',
  (glob) => {
    expect(['tests/a.js', 'src/tests/a.js'].filter(editableBy(['.', glob]))).toEqual(['src/tests/a.js']);
  },
);
