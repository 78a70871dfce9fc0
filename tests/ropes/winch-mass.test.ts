/** The mass of a rope whose density varies, while its winch winds. */
import { expect, test } from 'vitest';
import { createSimulation, line } from '../../src/index.js';

test('a rope with a heavy end weighs what is left out, at once and while it winds', () => {
  const simulation = createSimulation();
  const mesh = line({ from: [0, 4, 0], to: [0, 0, 0], points: 41 });
  const rope = simulation.addRope({ mesh, pins: [0], densityScale: (point) => (point.y > 3 ? 10 : 1) });
  rope.setLength(2);
  for (let tick = 0; tick < 90; tick++) {
    // 2 m of the light part, at 0.1 kg/m.
    expect(rope.mass).toBeCloseTo(0.2, 5);
    simulation.step();
  }
  simulation.dispose();
});
