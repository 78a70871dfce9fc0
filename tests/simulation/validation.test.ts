import { expect, test } from 'vitest';
import { validationCases } from '../../scenes/validation/index.js';
import { passes } from '../../scenes/validation/rig.js';

test.each(validationCases.map((entry) => [entry.name, entry] as const))(
  '%s is right at its higher substep count',
  (_, entry) => {
    const value = entry.measure(entry.substeps);
    expect(passes(entry, value), `got ${value}, wanted ${entry.right}`).toBe(true);
  },
);
