import { describe, expect, test } from 'vitest';
import { box, createSimulation, grid, line } from '../../src/index.js';
import { observe } from '../support/observe.js';
import {
  along,
  G,
  largestGap,
  mean,
  PLAIN,
  steps,
  strains,
  topEdge,
  upright,
  vacuum,
  weightless,
} from '../support/sheets.js';
import { ADDERS, expectNear, expectTurn, turnAbout } from './shapes.js';

describe.each(Object.entries(ADDERS))('a %s', (_, add) => {
  const rotation = turnAbout([0, 0.6, 0.8], 2.5);

  test('reports the pose and velocity that it was made with', () => {
    const motion = add(weightless(), { position: [1000, 2, 3], rotation, velocity: [1, 0, -2] }).motion();
    expectNear(motion.position, [1000, 2, 3]);
    expectTurn(motion.rotation, rotation);
    expectNear(motion.velocity, [1, 0, -2]);
    expectNear(motion.angularVelocity, [0, 0, 0]);
  });

  test('teleports as it is, and carries on as if it had not', () => {
    const [stays, goes] = [weightless(), weightless()].map((simulation) => {
      const body = add(simulation, { velocity: [1, 0, 0] });
      body.applyImpulse([0, 0.02 * body.mass, 0.02 * body.mass], { point: [0.5, 0, 0], radius: 0.4 });
      steps(simulation, 5);
      return { simulation, body };
    });
    goes.body.teleport([50, 1, -7], rotation);
    expectNear(goes.body.motion().position, [50, 1, -7]);
    expectTurn(goes.body.motion().rotation, rotation);
    expect(largestGap(goes.body.drawnPositions(), goes.body.positions())).toBe(0);
    for (const { simulation } of [stays, goes]) steps(simulation, 5);
    expect(largestGap(strains(goes.body), strains(stays.body))).toBeLessThan(1e-3);
    const speed = ({ body }) => Math.hypot(...Object.values<number>(body.motion().velocity));
    expect(speed(goes)).toBeCloseTo(speed(stays), 3);
  });

  test.each([0, 0.5, -2])('falls by a gravityScale of %s', (gravityScale) => {
    const simulation = vacuum();
    const body = add(simulation, { gravityScale });
    steps(simulation, 30);
    expect(body.motion().velocity.y).toBeCloseTo(-0.5 * G * gravityScale, 2);
  });

  test('has its mass where densityScale puts it, through a cut and a snapshot', () => {
    const simulation = createSimulation();
    const plain = add(weightless(), {});
    const body = add(simulation, { densityScale: ({ x }) => 2 + 2 * x, stiffnessScale: 3, tearing: 100 });
    expect(body.mass / plain.mass).toBeCloseTo(2, 2);
    // The mean of x (1 + x), for x from −½ to ½.
    expect(body.motion().position.x).toBeCloseTo(1 / 12, 1.5);
    simulation.cut([0.01, -9, -9], [0.01, 9, -9], [0.01, 0, 9]);
    expect(body.mass / plain.mass).toBeCloseTo(2, 2);
    const copy = createSimulation();
    copy.restore(simulation.snapshot());
    for (const each of [simulation, copy]) steps(each, 5);
    expect(observe(copy)).toEqual(observe(simulation));
  });
});

test('an angular impulse spins a block by its moment of inertia, and the spin turns it', () => {
  const simulation = weightless();
  const mesh = box({ size: [1, 0.5, 0.5], points: [13, 7, 7] });
  const body = simulation.addSoftBody({ mesh, solid: { damping: 0 } });
  body.applyAngularImpulse([0, (body.mass * (1 + 0.25)) / 12, 0]);
  const { velocity, angularVelocity } = body.motion();
  expectNear(velocity, [0, 0, 0]);
  // Masses at the nodes have a little more inertia than a solid block.
  expectNear(angularVelocity, [0, 1, 0], 0.03);
  steps(simulation, 60);
  expectTurn(body.motion().rotation, turnAbout([0, 1, 0], angularVelocity.y), 0.01);
});

test('a straight rope spins end over end, and not about itself', () => {
  const rope = weightless().addRope({ mesh: line({ from: [0, 0, 0], to: [0.6, 0.8, 0], points: 33 }) });
  rope.applyAngularImpulse([0.6, 0.8, rope.mass / 12]);
  expectNear(rope.motion().angularVelocity, [0, 0, 1], 0.01);
});

test('pins, on an anchor or not, hold a body where it has teleported to', () => {
  const simulation = createSimulation();
  const body = simulation.addCloth({ mesh: upright(8), pins: topEdge });
  body.pin([0], simulation.addAnchor());
  steps(simulation, 100);
  body.teleport([5, 5, 5]);
  expect(body.asleep).toBe(false);
  steps(simulation, 10);
  expectNear(body.motion().position, [5, 5, 5], 1e-3);
});

/** How far the last particles end up below where they were made, in m. */
function drop(add, count: number): number {
  const simulation = createSimulation({ sleeping: false });
  const body = add(simulation);
  const low = () => mean(along(body.positions(), 1).slice(-count));
  const before = low();
  steps(simulation, 240);
  return before - low();
}

test('a hanging cord stretches by its weighted end and its stiff half, as Hooke has it', () => {
  const mesh = line({ from: [0, 0, 0], to: [0, -1, 0], points: 41 });
  const cord = { density: 0.1, stiffness: 100, damping: 5 };
  const hang = (def) => drop((simulation) => simulation.addRope({ mesh, cord, pins: [0], ...def }), 1);
  const own = (0.1 * G) / 100 / 2;
  // The upper half does three quarters of the stretching.
  const stiffnessScale = ({ y }) => (y > -0.5 ? 3 : 1);
  expect(hang({ stiffnessScale }) / own).toBeCloseTo(0.25 + 0.75 / 3, 1);
  // The last point has 1/80 of the mass, so this adds the cord's own weight there.
  expect(hang({ densityScale: ({ y }) => (y === -1 ? 81 : 1) }) / own).toBeCloseTo(3, 1);
});

test.each([
  [
    'woven cloth',
    (simulation, k, def) => {
      const mesh = grid({ u: [0.1, 0, 0], v: [0, 0, 0.2], points: [4, 9] });
      const fabric = { flexuralRigidity: 0.01 * k, structural: 2000 * k, shear: 20 * k, damping: 5 };
      return simulation.addCloth({ mesh, fabric, pins: ({ z }) => z < 0.03, ...def });
    },
  ],
  [
    'stretchy cloth',
    (simulation, k, def) =>
      simulation.addCloth({
        mesh: { ...upright(4), points: undefined },
        fabric: { ...PLAIN, structural: 50 * k, damping: 5 },
        pins: topEdge,
        ...def,
      }),
  ],
  [
    'a stiff cord',
    (simulation, k, def) => {
      const mesh = line({ from: [0, 0, 0], to: [0.5, 0, 0], points: 12 });
      return simulation.addRope({
        mesh,
        cord: { flexuralRigidity: 0.1 * k, damping: 5 },
        pins: [0, 1],
        ...def,
      });
    },
  ],
  [
    'a solid',
    (simulation, k, def) => {
      const solid = { stiffness: 8e4 * k, volumeStiffness: 4e5 * k, viscosity: 600 * k, damping: 5 };
      return simulation.addSoftBody({
        mesh: box({ size: [0.2, 0.2, 0.4], points: [3, 3, 5] }),
        solid,
        pins: ({ z }) => z < -0.19,
        ...def,
      });
    },
  ],
])('%s with a stiffnessScale of 4 droops as if its material were 4 times as stiff', (_, add) => {
  const [soft, stiff, scaled] = [
    [1, 1],
    [4, 1],
    [1, 4],
  ].map(([k, stiffnessScale]) => drop((simulation) => add(simulation, k, { stiffnessScale }), 4));
  expect(soft / stiff).toBeGreaterThan(2.5);
  expect(scaled / stiff).toBeCloseTo(1, 1.5);
});

test('force springs that the scales would blow up are refused', () => {
  const def = {
    mesh: upright(6),
    springs: 'force',
    fabric: { structural: 200, shear: 50, density: 1 },
  } as const;
  const simulation = createSimulation();
  simulation.addCloth(def);
  for (const scales of [{ stiffnessScale: 100 }, { densityScale: 0.01 }])
    expect(() => simulation.addCloth({ ...def, ...scales })).toThrow(/needs \d+ substeps/);
  expect(() => simulation.addCloth({ ...def, densityScale: Infinity })).toThrow(
    /densityScale must be at most/,
  );
});
