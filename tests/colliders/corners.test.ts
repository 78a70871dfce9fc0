/** Cloth that is free to slide off a corner does, however the corner is driven. Cloth that is not free tears. */
import { expect, test } from 'vitest';
import { tetrahedron } from '../../scenes/meshes.js';
import { createSimulation } from '../../src/index.js';
import type { ColliderDef } from '../../src/index.js';
import { strains } from '../support/sheets.js';
import { addCurtain, addNet } from './scenes.js';

const vertices = tetrahedron(0.25);
const mesh = { positions: vertices.flat(), indices: [0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2] };
const rotation = [0.3, 0.1, 0.5, 0.806] as const;

test.each<[ColliderDef, number]>([
  [{ shape: 'tetrahedron', vertices }, 4],
  [{ shape: 'tetrahedron', vertices }, 10],
  [{ shape: 'mesh', mesh }, 7],
  [{ shape: 'box', size: [0.25, 0.25, 0.25], rotation }, 10],
])('a curtain slides off a massless $0.shape at $1 m/s, with no thread doubled', (def, speed) => {
  const simulation = createSimulation();
  const curtain = addCurtain(simulation, 26, { tearing: true });
  const collider = simulation.addCollider({ ...def, position: [0.02, 0, 0.3], friction: 0.1 });
  let [touching, worst] = [0, 0];
  for (let z = 0.3; z > -1.6; simulation.step()) {
    collider.moveTo([0.02, 0, (z -= speed / 60)]);
    touching += Number(collider.impulse.z > 0);
    worst = Math.max(worst, ...strains(curtain));
  }
  expect(touching).toBeGreaterThan(2);
  expect(curtain.particleCount).toBe(26 * 26);
  expect(worst).toBeLessThan(1);
});

test('a corner tears a net that is pinned all round', () => {
  const simulation = createSimulation();
  const net = addNet(simulation, 16, { tearing: true });
  const collider = simulation.addCollider({ shape: 'tetrahedron', vertices, position: [0.02, -0.3, 0.01] });
  for (let y = -0.3; y < 1.5; simulation.step()) collider.moveTo([0.02, (y += 5 / 60), 0.01]);
  expect(net.particleCount).toBeGreaterThan(16 * 16);
});
