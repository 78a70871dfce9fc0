/** A goal whose net stops a ball that has a mass of its own. */
import type { Collider } from '../src/index.js';
import { along, seeded } from './maths.js';
import { border, patch } from './meshes.js';
import { CORAL } from './palette.js';
import type { Stage, SceneDef } from './stage.js';
import type { Triple } from './types.js';

const [WIDTH, HEIGHT, DEPTH] = [3, 1.7, 1.15];
const SPOT: Triple = [0.2, 0.13, -3];
const WHITE = '#ffffff';
/** The side of one opening in the net, and the distance between its particles, in m. */
const MESH = 0.075;
/** From the kick to the goal line, in s. */
const FLIGHT = 0.22;

/** How fast grass slows a rolling ball, in m/s², and the ball's radius, in m. */
const [GRASS_DRAG, RADIUS] = [2.2, 0.12];

/** A panel pinned on all its edges. It is cut to bulge by `slack`, and is mostly holes, so air hardly drags it. */
function addNet(stage: Stage, name: string, corner: Triple, u: Triple, v: Triple, slack: Triple): void {
  const [across, up] = [u, v].map(([x, y, z]) => Math.round(Math.sqrt(x * x + y * y + z * z) / MESH));
  const points: [number, number] = [across + 1, up + 1];
  const mesh = patch(points, (s, t) =>
    along(along(along(corner, u, s), v, t), slack, 16 * s * (1 - s) * t * (1 - t)),
  );
  const fabric = {
    density: 0.3,
    structural: 250,
    shear: 2,
    flexuralRigidity: 0,
    maxStretch: 1.4,
    drag: 0.15,
    damping: 1.5,
    // Knotted cord gives back little of a blow.
    internalDamping: 0.4,
  };
  // The panels share their edges, so they are kept from colliding with one another.
  stage.cloth(
    name,
    { mesh, fabric, pins: border(points), layer: 2, mask: 1 },
    { pattern: 'net', repeat: [across, up] },
  );
}

/** The floor is hard, and a ball would roll on it for many metres. */
function rollOnGrass(ball: Collider, dt: number): void {
  const { position, velocity: v, angularVelocity: w } = ball;
  const speed = Math.sqrt(v.x * v.x + v.z * v.z);
  if (position.y > 1.1 * RADIUS || speed === 0) return;
  const kept = Math.max(0, 1 - (GRASS_DRAG * dt) / speed);
  ball.set({
    velocity: [kept * v.x, v.y, kept * v.z],
    angularVelocity: [kept * w.x, kept * w.y, kept * w.z],
  });
}

export const goal: SceneDef = {
  name: 'goal',
  title: 'Goal net',
  hint: 'The net stops the ball, and the ball pushes the net. Kick again from the panel.',
  view: { center: [0, 0.75, 0], size: [4.5, 2.8], azimuth: 38, elevation: 13 },
  uprightView: { center: [0.3, 0.75, 0.3], size: [3.8, 3], azimuth: 44 },
  ground: '#69a558',
  build(stage) {
    const left = -WIDTH / 2;
    addNet(stage, 'net', [left, 0.02, DEPTH], [WIDTH, 0, 0], [0, HEIGHT - 0.02, 0], [0, 0, 0.22]);
    addNet(stage, 'roof', [left, HEIGHT, 0], [WIDTH, 0, 0], [0, 0, DEPTH], [0, -0.1, 0]);
    for (const x of [left, -left]) {
      addNet(
        stage,
        x < 0 ? 'left' : 'right',
        [x, 0.02, 0],
        [0, 0, DEPTH],
        [0, HEIGHT - 0.02, 0],
        [x / 20, 0, 0],
      );
      stage.rod([x, 0, 0], [x, HEIGHT, 0], 0.045, WHITE);
      stage.rod([x, HEIGHT, 0], [x, HEIGHT, 0], 0.045, WHITE);
      stage.rod([x, 0, DEPTH], [x, HEIGHT, DEPTH], 0.015, WHITE);
      for (const y of [0.015, HEIGHT]) stage.rod([x, y, 0], [x, y, DEPTH], 0.015, WHITE);
    }
    stage.rod([left, HEIGHT, 0], [-left, HEIGHT, 0], 0.045, WHITE);
    for (const y of [0.015, HEIGHT]) stage.rod([left, y, DEPTH], [-left, y, DEPTH], 0.015, WHITE);

    const ball = stage.collider({ shape: 'sphere', radius: RADIUS, mass: 0.43, position: SPOT }, CORAL, true);
    const random = seeded(4);
    function kick(): void {
      const aim: Triple = [1.6 * (random() - 0.5), 0.8 + 0.4 * random(), 0];
      const velocity = along([0, 0, 0], along(aim, SPOT, -1), 1 / FLIGHT);
      ball.set({ position: SPOT, velocity, angularVelocity: [0, 0, 0] });
    }
    stage.simulation.addSystem(
      { name: 'grass', run: (_, dt) => rollOnGrass(ball, dt) },
      { after: 'renderSync' },
    );
    stage.every(3.5, 0.6, kick);
    stage.actions.push({ label: 'Kick', run: kick });
  },
};
