/** Reads and changes a body's motion as if it were rigid. */
import { sequence } from '../../components/math/points.js';
import { multiplyRotations } from '../../components/math/quaternion.js';
import type { Quadruple } from '../../components/math/quaternion.js';
import { fitRigidly } from '../../components/math/rigid-fit.js';
import { AXES, cross, dot, minus, plus, times, tripleAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { MIN_INERTIA_TENSOR_FRACTION } from '../../kernels/tolerances/integrate.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { blend, originOf, vectorsOf } from './columns.js';
import { forgetIncisions } from './elements.js';
import { moveRigidly, saveStartPositions } from './origin.js';
import { pinParticles } from './pins.js';
import { invalidate } from './stale.js';

/** In kg. With `free`, a pin has none. */
export function massesOf({ elements }: State, { topology }: BodyState, free: boolean): Float32Array {
  const { mass, inverseMass } = elements.Particle;
  const first = topology.firstParticle;
  return mass
    .slice(first, first + topology.particleCount)
    .map((own, p) => (free && !inverseMass[first + p] ? 0 : own));
}

/** The mean of the particles' vectors, by mass. */
export function meanOf(vectors: Float32Array, masses: Float32Array): Triple {
  return times(
    blend(vectors, sequence(masses.length), masses),
    1 / (masses.reduce((sum, mass) => sum + mass, 0) || 1),
  );
}

/**
 * ω = I⁻¹ L, about `center`. It is found as I (I + ε)⁻² L, which leaves out an axis that has no moment of inertia, or less than a
 * rope has about its own line.
 */
export function spinOf(
  state: State,
  body: BodyState,
  masses: Float32Array,
  center: Triple,
  momentum: Triple,
): Triple {
  const positions = vectorsOf(state, body, 'position');
  const radius = has(body, Has.Rope) ? body.record.params.thickness : 0;
  const rows = AXES.map((): Triple => [0, 0, 0]);
  let least = 0;
  masses.forEach((mass, p) => {
    least += (mass * radius * radius) / 2;
    const arm = minus(tripleAt(positions, 4 * p), center);
    for (const i of AXES)
      for (const j of AXES) rows[i][j] += mass * ((i === j ? dot(arm, arm) : 0) - arm[i] * arm[j]);
  });
  least += MIN_INERTIA_TENSOR_FRACTION * (rows[0][0] + rows[1][1] + rows[2][2]);
  if (!(least > 0)) return [0, 0, 0];
  for (const k of AXES) rows[k][k] += least;
  const cofactors = AXES.map((k) => cross(rows[(k + 1) % 3], rows[(k + 2) % 3]));
  const solve = (v: Triple): Triple =>
    cofactors.map((row) => dot(row, v) / dot(rows[0], cofactors[0])) as Triple;
  const first = solve(momentum);
  return minus(first, times(solve(first), least));
}

/** The centre of mass is from the body's origin. Its record must be current, here and below. */
function poseOf(state: State, body: BodyState): ReturnType<typeof fitRigidly> {
  return fitRigidly(
    vectorsOf(state, body, 'rest'),
    vectorsOf(state, body, 'position'),
    massesOf(state, body, false),
  );
}

export function motionOf(
  state: State,
  body: BodyState,
): [position: Triple, rotation: Quadruple, velocity: Triple, spin: Triple] {
  const { center, rotation } = poseOf(state, body);
  const masses = massesOf(state, body, false);
  const positions = vectorsOf(state, body, 'position');
  const velocities = vectorsOf(state, body, 'velocity');
  const velocity = meanOf(velocities, masses);
  let momentum: Triple = [0, 0, 0];
  masses.forEach((mass, p) => {
    const turn = cross(
      minus(tripleAt(positions, 4 * p), center),
      minus(tripleAt(velocities, 4 * p), velocity),
    );
    momentum = plus(momentum, times(turn, mass));
  });
  return [
    plus(center, originOf(state, body)),
    rotation,
    velocity,
    spinOf(state, body, masses, center, momentum),
  ];
}

/** Pins on anchors hold the body at its new place. Returns the motion, which what hangs from the body has yet to make. */
export function teleportBody(
  state: State,
  body: BodyState,
  position: Triple,
  rotation: Quadruple | undefined,
): { from: Triple; to: Triple; turn: Quadruple } {
  const {
    center,
    rotation: [x, y, z, w],
  } = poseOf(state, body);
  const turn: Quadruple = rotation ? multiplyRotations(rotation, [-x, -y, -z, w]) : [0, 0, 0, 1];
  const from = plus(center, originOf(state, body));
  moveRigidly(state, body, from, position, turn);
  for (const [particle, { anchor }] of [...body.topology.attachedPins])
    if (!isDynamic(anchor)) pinParticles(state, body, [particle], anchor);
  saveStartPositions(state, body);
  forgetIncisions(state, body);
  invalidate(state, body, Stale.nothing);
  return { from, to: position, turn };
}
