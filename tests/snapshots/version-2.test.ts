/**
 * version-2.bin was written by release 0.2, and every later one must open it. Never write it again: add a file for a new
 * version. The values here are those that its scene was built with, or follow from statics.
 */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { checkFinite } from '../support/observe.js';
import { along, mean } from '../support/sheets.js';

const bytes = readFileSync(new URL('version-2.bin', import.meta.url));

function open() {
  const simulation = createSimulation();
  simulation.restore(bytes);
  return simulation;
}

test('its settings, colliders and bodies come back', () => {
  expect(bytes.readUInt32LE(8)).toBe(2);
  const { settings, colliders, bodies } = open();
  expect(settings).toMatchObject({ maxSubsteps: 60, maxTicks: 3, timeScale: 0.5 });
  expect(colliders.map((collider) => collider.settings)).toMatchObject([
    { shape: 'heightfield', heights: { 8: 2 }, points: [3, 3], size: [8, 8] },
    { shape: 'capsule', radius: 0.2, topRadius: 0.1 },
    { shape: 'mesh' },
    { shape: 'sphere', mass: 2 },
  ]);
  const [, napkin, rope, , cape] = bodies;
  expect(napkin.settings).toMatchObject({ substeps: 12, gravityScale: 2, fabric: { internalDamping: 0.1 } });
  expect(napkin.mass).toBeCloseTo(3 * 0.2 * 0.25);
  expect([rope.kind, rope.mass]).toEqual(['rope', expect.closeTo(0.5)]);
  expect(cape.settings.blend).toBe(0.5);
});

test('its gust is at its peak 4 m downwind, except in the shelter', () => {
  const [wind] = open().winds;
  expect(wind.velocityAt([4, 100, 0]).x).toBeCloseTo(4);
  expect(wind.velocityAt([10, 100, 0]).x).toBe(0);
  expect(wind.velocityAt([1, 120, 0]).x).toBe(0);
});

test('its rope bears its lamp, its napkin lies on another, and its blast blows', () => {
  const simulation = open();
  const [below, napkin, , banner] = simulation.bodies;
  const [attachment] = simulation.attachments;
  expect(attachment.settings.breakForce).toBe(500);
  for (let tick = 0; tick < 5; tick++) simulation.step();
  expect(attachment.force / (2 * 9.81)).toBeCloseTo(1, 1);
  expect(napkin.contacts().map(({ other }) => other === below)).toEqual([true]);
  expect(mean(along(banner.velocities(), 2))).toBeGreaterThan(0.3);
  checkFinite(simulation);
});

test('its stroke goes on through the banner', () => {
  const simulation = open();
  const banner = simulation.bodies[3];
  expect(banner.pieces()).toHaveLength(1);
  simulation.cut([-9.6, 4.6, -1], [-9.6, 4.6, 1], [-9.6, 2, 0]);
  expect(banner.pieces()).toHaveLength(2);
});
