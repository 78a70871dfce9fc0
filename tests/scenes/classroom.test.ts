/** What the teaching cloth is meant to teach. */
import { expect, test } from 'vitest';
import { BALL } from '../../scenes/classroom.js';
import { openScene, scenes } from '../../scenes/index.js';
import { along, lowest, mean } from '../support/sheets.js';

const SOFT = { structural: 500, shear: 500, bending: 100 };
const STIFF = { structural: 20_000, shear: 20_000, bending: 4000 };

function run(name, fabric, seconds) {
  const { stage } = openScene(scenes[name]);
  const cloth = stage.body('cloth');
  cloth.set({ fabric });
  stage.run(seconds);
  return { stage, cloth };
}

test('softer or denser cloth sags deeper', () => {
  const sag = (fabric) => 0.8 - lowest(run('pinned4', fabric, 1.5).cloth);
  const usual = sag({});
  expect(sag(SOFT)).toBeGreaterThan(1.1 * usual);
  expect(sag({ density: 1500 })).toBeGreaterThan(1.1 * usual);
  expect(sag({ density: 15 })).toBeLessThan(0.9 * usual);
});

test('a tenth of the stiffness plainly lowers cloth that hangs by two corners', () => {
  const height = (structural) => mean(along(run('pinned2', { structural }, 2).cloth.positions(), 1));
  expect(height(5000) - height(500)).toBeGreaterThan(0.025);
});

test('softer cloth wraps the sphere closer', () => {
  /** How far the cloth stands out past the sphere, seen from above, on average. */
  function spread(fabric) {
    const positions = run('sphere', fabric, 1.8).cloth.positions();
    const z = along(positions, 2);
    expect(Math.max(...along(positions, 1))).toBeCloseTo(BALL.position[1] + BALL.radius + 0.0095, 1);
    return mean(along(positions, 0).map((x, i) => Math.max(0, Math.hypot(x, z[i]) - BALL.radius)));
  }
  expect(spread(SOFT)).toBeLessThan(0.9 * spread(STIFF));
});

test('less damping swings longer', () => {
  /** How far the cloth's centre still travels to and fro, in the second after it has had two. */
  function swing(damping) {
    const { stage, cloth } = run('pinned2', { damping }, 2);
    const places = Array.from({ length: 10 }, () => (stage.run(0.1), mean(along(cloth.positions(), 2))));
    return Math.max(...places) - Math.min(...places);
  }
  expect(swing(1)).toBeGreaterThan(0.1);
  expect(swing(5.4)).toBeLessThan(0.02);
});

test('cloth that falls on the plane keeps folds, and lies its thickness above it', () => {
  const heights = along(run('plane', {}, 1.5).cloth.positions(), 1);
  expect(Math.min(...heights)).toBeCloseTo(0.0095, 3);
  expect(Math.max(...heights)).toBeGreaterThan(0.04);
  expect(Math.max(...heights)).toBeLessThan(0.2);
});
