import { expect, test } from 'vitest';
import { validationCases } from '../../scenes/validation/index.js';
import { passes } from '../../scenes/validation/rig.js';
import { createSimulation } from '../../src/index.js';

const { substeps } = createSimulation().settings;

test.each(validationCases.map((entry) => [entry.name, entry] as const))(
  '%s is right at default settings',
  (_, entry) => {
    const value = entry.measure(substeps, false);
    expect(passes(entry, value), `got ${value}, wanted ${entry.right}`).toBe(true);
  },
);

test.each(validationCases.filter((entry) => entry.hasIrregular).map((entry) => [entry.name, entry] as const))(
  '%s is right on irregular triangles',
  (_, entry) => {
    const value = entry.measure(substeps, true);
    expect(passes(entry, value, true), `got ${value}, wanted ${entry.right}`).toBe(true);
  },
);
