/** Taut ropes that run round edges and thin poles, which their links are too long to follow. */
import { describe, expect, test } from 'vitest';
import { cords, createSimulation } from '../../src/index.js';
import type { ColliderDef, Simulation } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { distance, G, lengthOf, pointsOf, tie, tripleOf } from './measure.js';

const LEG = 2;

/** Each lies along z, within `half` of that axis in x and y. */
const BEAMS: Record<string, (half: number) => ColliderDef> = {
  box: (half) => ({ shape: 'box', size: [2 * half, 2 * half, 4] }),
  pole: (radius) => ({ shape: 'cylinder', radius, height: 4, rotation: [1, 0, 0, 1] }),
  mesh: (half) => ({
    shape: 'mesh',
    mesh: {
      positions: [-2, 2].flatMap((z) => [-half, -half, z, half, -half, z, half, half, z, -half, half, z]),
      indices: [0, 1, 2, 3].flatMap((a) => [a, (a + 1) % 4, a + 4, (a + 1) % 4, ((a + 1) % 4) + 4, a + 4]),
    },
  }),
};

function run(simulation: Simulation, seconds: number, each?: () => void): void {
  for (let tick = 0; tick < Math.round(seconds * simulation.settings.tickRate); tick++) {
    simulation.step();
    each?.();
  }
}

/** A rope up one side of a beam, over it and down the other, with a weight at each end. An end with a mass of 0 is left free. */
function overBeam({
  beam = 'box',
  half = 0.1,
  segment = 0.05,
  cord = cords.rope,
  friction = 0,
  masses = [8, 12],
  tickRate = 60,
  ...rest
}) {
  const simulation = createSimulation({ tickRate });
  simulation.addCollider({ ...BEAMS[beam](half), friction });
  const reach = half + cord.thickness;
  const [down, across] = [Math.round(LEG / segment), Math.max(1, Math.round((2 * reach) / segment))];
  const points = [
    ...Array.from({ length: down }, (_, i) => [-reach, reach - LEG + (i * LEG) / down, 0] as const),
    ...Array.from({ length: across }, (_, i) => [reach * ((2 * i) / across - 1), reach, 0] as const),
    ...Array.from({ length: down + 1 }, (_, i) => [reach, reach - (i * LEG) / down, 0] as const),
  ];
  const rope = simulation.addRope({
    mesh: { positions: points.flat() },
    cord: { ...cord, damping: 0, friction },
    ...rest,
  });
  const weights = masses.map((mass, i) => {
    const position = points.at(-i)!;
    const weight = simulation.addCollider({ shape: 'sphere', radius: 0.01, position, mass, mask: 0 });
    if (mass) tie(simulation, rope, weight, position);
    return weight;
  });
  return { simulation, rope, weights };
}

describe.each([
  ['box', 0.1, 0.1],
  ['box', 0.1, 0.02],
  ['mesh', 0.1, 0.05],
  ['pole', 0.03, 0.1],
  ['pole', 0.1, 0.03],
])('over a %s of half width %s m, in segments of %s m,', (beam, half, segment) => {
  test.each([
    ['rope', 0, [8, 12]],
    ['string', 0, [8, 12]],
    ['rope', 0.3, [4, 16]],
    ['string', 0.3, [4, 16]],
  ] as const)('a %s with μ = %s is an Atwood machine', (name, friction, [light, heavy]) => {
    const cord = cords[name];
    const { simulation, weights } = overBeam({ beam, half, segment, cord, friction, masses: [light, heavy] });
    const capstan = Math.exp(friction * Math.PI);
    // In this mean, the weights' bouncing on the rope cancels.
    const speed = () =>
      (capstan * light * weights[0].velocity.y - heavy * weights[1].velocity.y) / (capstan * light + heavy);
    run(simulation, 0.4);
    const before = speed();
    const [pulled, pulling] = weights.map(({ position }, i) => [light, heavy][i] - cord.density * position.y);
    run(simulation, 0.5);
    const acceleration = (G * (pulling - capstan * pulled)) / (pulling + capstan * pulled);
    expect(Math.abs((speed() - before) / 0.5 / acceleration - 1)).toBeLessThan(0.06);
  });

  test('a rope holds four fifths of what the capstan equation allows', () => {
    const masses = [10, 0.8 * 10 * Math.exp(0.3 * Math.PI)];
    const { simulation, weights } = overBeam({ beam, half, segment, friction: 0.3, masses });
    run(simulation, 1.5);
    const { y } = weights[1].position;
    run(simulation, 1);
    expect(weights[1].position.y).toBeCloseTo(y, 2);
  });
});

test.each([
  ['mesh', 0.1],
  ['mesh', 0.02],
  ['box', 0.02],
  ['box', 0.01],
])(
  'a winch that starts at 4 m/s hauls 20 kg over a %s, in segments of %s m, and the rope stays out of it',
  (beam, segment) => {
    const { simulation, rope, weights } = overBeam({ beam, segment, friction: 0.1, masses: [0, 20] });
    tie(simulation, rope, simulation.addAnchor(), pointsOf(rope.positions())[0]);
    run(simulation, 0.3);
    const { y } = weights[1].position;
    run(simulation, 0.25, () => {
      rope.setLength(rope.length - 4 / 60);
      const depths = pointsOf(rope.positions()).map(([x, y]) => 0.1 - Math.max(Math.abs(x), Math.abs(y)));
      expect(Math.max(...depths)).toBeLessThan(0);
      expect(lengthOf(rope)).toBeLessThan(1.05 * rope.length);
    });
    expect(weights[1].position.y - y).toBeGreaterThan(0.8);
  },
);

test('a rope that shrinks by a quarter under 80 kg stays outside an open mesh', () => {
  for (const segment of [0.1, 0.05]) {
    const { simulation, rope } = overBeam({ beam: 'mesh', segment, friction: 0.5, masses: [0, 80] });
    tie(simulation, rope, simulation.addAnchor(), pointsOf(rope.positions())[0]);
    run(simulation, 0.3);
    rope.set({ restScale: 0.75 });
    run(simulation, 1);
    expect(pointsOf(rope.positions()).filter(([x, y]) => Math.max(Math.abs(x), Math.abs(y)) < 0.1)).toEqual(
      [],
    );
  }
});

test.each([0.016, 0.0125])(
  "weights on a rope in segments of %s m fall over a wide pole as in Atwood's machine",
  (segment) => {
    const simulation = createSimulation();
    simulation.addCollider({ ...BEAMS.pole(0.15), friction: 0 });
    const radius = 0.15 + cords.rope.thickness;
    const count = Math.round((3 + Math.PI * radius) / segment);
    const points = Array.from({ length: count + 1 }, (_, i) => {
      const along = (i / count - 0.5) * (3 + Math.PI * radius);
      const angle = Math.min(Math.abs(along) / radius, Math.PI / 2);
      const below = Math.abs(along) - angle * radius;
      return [Math.sign(along) * radius * Math.sin(angle), radius * Math.cos(angle) - below, 0] as const;
    });
    const rope = simulation.addRope({ mesh: { positions: points.flat() } });
    const [, heavy] = [10, 20].map((mass, i) => {
      const position = points.at(-i)!;
      const weight = simulation.addCollider({ shape: 'sphere', radius: 0.01, position, mass, mask: 0 });
      tie(simulation, rope, weight, position);
      return weight;
    });
    run(simulation, 0.6);
    const fall = (0.5 * 0.6 ** 2 * G * 10) / (30 + rope.mass);
    expect(Math.abs((-1.5 - heavy.position.y) / fall - 1)).toBeLessThan(0.05);
  },
);

test('a rope that is woven round 22 edges runs', () => {
  const simulation = createSimulation();
  const reach = 0.1 + cords.rope.thickness;
  const corners = [[-reach, -1, 0]];
  for (let i = 0; i < 11; i++) {
    simulation.addCollider({ shape: 'box', size: [0.2, 0.2, 2], position: [i / 2, 0, 0], friction: 0 });
    corners.push(...[-reach, reach].map((x) => [i / 2 + x, i % 2 ? -reach : reach, 0]));
  }
  corners.push([5 + reach, -1, 0]);
  const points = corners.flatMap((from, i) => {
    const to = corners[i + 1] ?? from;
    const length = Math.max(1, Math.round(distance(from, to) / 0.05));
    return Array.from({ length }, (_, j) => from.map((x, k) => x + ((to[k] - x) * j) / length));
  });
  const rope = simulation.addRope({ mesh: { positions: points.flat() }, cord: { damping: 0, friction: 0 } });
  const [light, heavy] = [16, 24].map((mass, i) => {
    const position = points.at(-i)!;
    const weight = simulation.addCollider({ shape: 'sphere', radius: 0.01, position, mass, mask: 0 });
    tie(simulation, rope, weight, position);
    return weight;
  });
  const speed = () => (16 * light.velocity.y - 24 * heavy.velocity.y) / 40;
  run(simulation, 0.3);
  const before = speed();
  run(simulation, 0.5);
  expect(Math.abs((speed() - before) / 0.5 / ((8 * G) / (40 + rope.mass)) - 1)).toBeLessThan(0.15);
});

test.each([0.02, 0.01])('a string in segments of %s m that holds 23 kg on a pole falls asleep', (segment) => {
  const { simulation, rope, weights } = overBeam({
    beam: 'pole',
    segment,
    cord: cords.string,
    friction: 0.3,
    masses: [10, 13],
  });
  run(simulation, 2, () => {
    for (const weight of weights)
      weight.set({ velocity: [0.8 * weight.velocity.x, 0.8 * weight.velocity.y, 0] });
  });
  run(simulation, 3);
  expect(rope.asleep).toBe(true);
});

test('a winch hauls a load up over two edges evenly, with the force of the capstan equation', () => {
  const { simulation, rope, weights } = overBeam({ segment: 0.1, friction: 0.3, masses: [0, 20] });
  const winch = tie(simulation, rope, simulation.addAnchor(), pointsOf(rope.positions())[0]);
  const length = rope.length;
  run(simulation, 1);
  const haul = () => rope.setLength(length - 0.4 * (simulation.time - 1));
  run(simulation, 1, haul);
  let pull = 0;
  run(simulation, 2, () => {
    haul();
    pull += winch.force / 120;
    expect(Math.abs(weights[1].velocity.y - 0.4)).toBeLessThan(0.04);
  });
  expect(pull / (20 * G * Math.exp(0.3 * Math.PI))).toBeCloseTo(1, 1);
});

test('a marker goes round the edges at the speed of the rope, and the rope keeps its length', () => {
  const { simulation, rope, weights } = overBeam({ segment: 0.1, masses: [9, 10] });
  const marker = rope.addMarker([-0.106, -0.15, 0]);
  const length = lengthOf(rope);
  const start = weights[1].position.y;
  run(simulation, 1.8, () => {
    const { x, y } = marker.position;
    const travel = x < -0.1 && y < 0.1 ? y + 0.15 : y >= 0.1 && x <= 0.1 ? 0.362 + x : 0.574 - y;
    expect(Math.abs(travel - (start - weights[1].position.y))).toBeLessThan(0.02);
    expect(lengthOf(rope) / length).toBeCloseTo(1, 2);
  });
  expect(marker.position.x).toBeGreaterThan(0.1);
});

test('a rope that slides is not torn by that, and its springs have their present rest lengths', () => {
  const { simulation, rope } = overBeam({ tearing: 1.1 });
  let longest = 0;
  run(simulation, 0.8, () => {
    const points = pointsOf(rope.positions());
    const { ends, restLengths } = rope.springs();
    restLengths.forEach((rest, i) =>
      expect(distance(points[ends[2 * i]], points[ends[2 * i + 1]])).toBeCloseTo(rest, 2),
    );
    longest = Math.max(longest, ...restLengths);
  });
  expect(longest).toBeGreaterThan(1.3 * 0.05);
  expect(rope.springs().restLengths).toHaveLength(rope.particleCount - 1);
});

test('a cut at an edge throws nothing, and the weights fall freely', () => {
  const { simulation, weights } = overBeam({ segment: 0.1, tearing: true });
  run(simulation, 0.45);
  simulation.cut([0, 0, -1], [0, 0, 1], [0.5, 0.5, 0]);
  simulation.step();
  const before = weights.map(({ velocity }) => velocity.y);
  run(simulation, 0.2);
  weights.forEach(({ velocity }, i) => expect((before[i] - velocity.y) / (0.2 * G)).toBeCloseTo(1, 1));
});

test('a rope that has slid replays bit for bit from any tick, and starts anew after a reset', () => {
  const { simulation, rope, weights } = overBeam({ friction: 0.1 });
  const { restLengths } = rope.springs();
  const copy = createSimulation();
  for (let i = 0; i < 8; i++) {
    copy.restore(simulation.snapshot());
    for (const each of [simulation, copy]) run(each, 0.1);
    expect(observe(copy)).toEqual(observe(simulation));
  }
  expect(distance(tripleOf(weights[1].position), [0.106, 0.106 - LEG, 0])).toBeGreaterThan(0.05);
  expect(rope.springs().restLengths).not.toEqual(restLengths);
  rope.reset();
  expect(rope.springs().restLengths).toEqual(restLengths);
});

test('weights that swing on a rope over a smooth box gain no energy in a minute', () => {
  const { simulation, rope, weights } = overBeam({ segment: 0.1, masses: [10, 10], cord: cords.string });
  weights.forEach((weight, i) => weight.set({ velocity: [i ? 0.2 : -0.2, i ? -0.02 : 0.02, 0] }));
  const energy = () =>
    weights.reduce(
      (sum, { position, velocity }) =>
        sum + 10 * (G * position.y + Math.hypot(...tripleOf(velocity)) ** 2 / 2),
      0,
    );
  const start = energy();
  run(simulation, 60, () => expect(energy()).toBeLessThan(start + 0.01));
  expect(Math.max(...pointsOf(rope.positions()).map(([, y]) => y))).toBeGreaterThan(0.1);
});

test('a faded rope stays on its beam while the floor bears the heavier of its weights', () => {
  const { simulation, rope, weights } = overBeam({ friction: 0.2, masses: [2, 20] });
  simulation.addCollider({ shape: 'plane', position: [0, -2, 0] });
  weights[1].set({ mask: 1 });
  run(simulation, 2);
  const { y } = weights[0].position;
  for (const blend of [0, 1]) {
    rope.set({ blend });
    run(simulation, 1, () => expect(weights[0].position.y).toBeCloseTo(y, 1));
  }
});
