/** A jelly that the player runs about and jumps, steered by its motion and its contacts. */
import type { Body } from '../src/index.js';
import { BLUE, CORAL, CREAM, GOLD, LIME, SLATE } from './palette.js';
import { curtain, jellyBlock, rail } from './props.js';
import type { SceneDef, Stage } from './stage.js';
import type { Triple } from './types.js';

/** The jelly's side, in m, and where it starts. */
export const SIDE = 0.5;
export const START: Triple = [-1.3, SIDE / 2 + 0.01, -0.4];
/** In m/s. */
const RUN_SPEED = 1.8;
const JUMP_SPEED = 4;
/** The most that it speeds up on the ground and in the air, in m/s². */
const [GROUND_PUSH, AIR_PUSH] = [14, 5];
/** How it is kept upright: a spring in 1/s², and a damper in 1/s. */
const [RIGHTING, SPIN_DAMPING] = [150, 14];
/** A contact is ground if its normal's y is above this. */
const LEAST_UP = 0.6;
/** It starts again when it is this far from the middle, in m. */
const BOUNDS = 6;

export interface Player {
  readonly body: Body;
  /** The way to run, in x and z, at most 1 long. */
  direction: [number, number];
  /** Does nothing in the air. */
  jump(): void;
}

const isGrounded = (body: Body): boolean => body.contacts().some(({ normal }) => normal.y > LEAST_UP);

function steer({ body, direction }: Player, dt: number): void {
  const { position, rotation, velocity, angularVelocity } = body.motion();
  if (Math.max(Math.abs(position.x), Math.abs(position.z)) > BOUNDS)
    return body.teleport([START[0], 1.5, START[2]], [0, 0, 0, 1]);
  const [x, z] = [RUN_SPEED * direction[0] - velocity.x, RUN_SPEED * direction[1] - velocity.z];
  const tilt = 1 - rotation.w * rotation.w - rotation.y * rotation.y;
  // Every impulse wakes it.
  if (!direction[0] && !direction[1] && x * x + z * z < 0.01 && tilt < 0.01) return;
  const share = Math.min(
    1,
    (dt * (isGrounded(body) ? GROUND_PUSH : AIR_PUSH)) / (Math.sqrt(x * x + z * z) || 1),
  );
  body.applyImpulse([body.mass * share * x, 0, body.mass * share * z]);
  // For a small turn, twice the quaternion's vector part is the axis times the angle.
  const inertia = (body.mass * SIDE * SIDE) / 6;
  const [rx, ry, rz] = (['x', 'y', 'z'] as const).map(
    (k) => -inertia * dt * (RIGHTING * 2 * rotation.w * rotation[k] + SPIN_DAMPING * angularVelocity[k]),
  );
  body.applyAngularImpulse([rx, ry, rz]);
}

/** Two steps and two balls. Landing on the upper step sets off a blast, which blows a banner. */
function addCourse(stage: Stage, jelly: Body): void {
  stage.collider({ shape: 'box', size: [0.9, 0.25, 1], position: [0.1, 0.125, 0.2] }, SLATE);
  const pad = stage.collider({ shape: 'box', size: [0.9, 0.6, 1], position: [1, 0.3, 0.2] }, GOLD);
  for (const [x, z] of [
    [-0.5, -1.1],
    [0.5, -0.9],
  ])
    stage.collider({ shape: 'sphere', radius: 0.14, position: [x, 0.14, z], mass: 2 }, CORAL, true);
  rail(stage, [0.3, 1.9, 1], [1.7, 1.9, 1]);
  curtain(
    stage,
    'banner',
    { top: [1, 1.88, 1], heading: 0, size: [1.2, 0.9], points: [20, 16] },
    {
      pattern: 'chevron',
      colors: [BLUE, CREAM],
    },
  );
  stage.simulation.on('contactStart', ({ body, other, point, normal }) => {
    if (body === jelly && other === pad && normal.y > LEAST_UP)
      stage.simulation.blast({ center: [point.x, point.y, point.z], radius: 3, speed: 12 });
  });
}

export const squish: SceneDef<Player> = {
  name: 'squish',
  title: 'Squish',
  hint: 'Steer with the arrow keys and jump with J. Land on the gold block.',
  view: { center: [0, 0.8, 0], size: [4.6, 2.6], azimuth: 0, elevation: 18 },
  uprightView: { size: [3.6, 2.6] },
  build(stage) {
    const def = jellyBlock(
      [SIDE, SIDE, SIDE],
      { position: START, solid: { stiffness: 2.5e4, viscosity: 400, friction: 0.15 } },
      7,
    );
    const body = stage.softBody('jelly', def, { color: LIME, glossy: true });
    let jumpedAt = -Infinity;
    const player: Player = {
      body,
      direction: [0, 0],
      jump() {
        // Its contacts are those of the last tick, so a second press in one frame would jump twice.
        if (!body.alive || !isGrounded(body) || stage.simulation.time < jumpedAt + 0.2) return;
        jumpedAt = stage.simulation.time;
        body.applyImpulse([0, body.mass * (JUMP_SPEED - body.motion().velocity.y), 0]);
      },
    };
    let last = 0;
    stage.script(() => {
      const { time } = stage.simulation;
      if (body.alive && time > last) steer(player, Math.min(time - last, 0.05));
      last = time;
    });
    addCourse(stage, body);
    stage.actions.push({ label: 'Jump', run: player.jump });
    return player;
  },
};
