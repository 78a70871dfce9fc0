/**
 * Raises a Rapier body's inertia for one step. Only its additional mass can be set, and that cannot be read. So the game's
 * own is found once, as the body's mass less its colliders'.
 */
import { unitRotation } from '../../components/math/pose.js';
import { multiplyRotations, rotated, type Quadruple } from '../../components/math/quaternion.js';
import { AXES, dot, minus, plus, times, type Triple } from '../../components/math/vector.js';
import { pointAt } from '../handles/handle.js';
import { hashOf } from '../rigid/fit.js';
import { readPose, readVector, writeRotation } from '../rigid/read.js';
import type { RapierBody } from './types.js';

/** In the body's frame: kg, m, and principal moments in kg·m² about the axes of `frame`. */
interface Mass {
  mass: number;
  center: Triple;
  moments: Triple;
  frame: Quadruple;
}

/** Jacobi's method gains digits quadratically, so this many rotations reach the last bit. */
const JACOBI_ROTATIONS = 18;
/** An additional mass or moment under this fraction of the body's is the rounding of 32-bit floats. */
const ROUNDING = 1e-5;
const NONE: Mass = { mass: 0, center: [0, 0, 0], moments: [0, 0, 0], frame: [0, 0, 0, 1] };

const massOf = (body: RapierBody): Mass => ({
  mass: body.mass(),
  center: readVector(body.localCom()),
  moments: readVector(body.principalInertia()),
  frame: readPose(undefined, body.principalInertiaLocalFrame()).rotation,
});

const massHashOf = (mass: Mass): number => hashOf(Object.values(mass).flat());

/** uᵀ I v, for the inertia tensor I about a point. By the parallel axis theorem. */
function inertiaOf({ mass, center, moments, frame }: Mass, point: Triple, u: Triple, v: Triple): number {
  const arm = minus(center, point);
  const own = rotated(u, frame, -1).map((part, k) => part * moments[k]) as Triple;
  return dot(own, rotated(v, frame, -1)) + mass * (dot(arm, arm) * dot(u, v) - dot(arm, u) * dot(arm, v));
}

/** What must be added to `part` to make `whole`. */
function difference(whole: Mass, part: Mass): Mass {
  const mass = whole.mass - part.mass > ROUNDING * whole.mass ? whole.mass - part.mass : 0;
  const center = mass
    ? plus(whole.center, times(minus(whole.center, part.center), part.mass / mass))
    : whole.center;
  let { frame } = whole;
  const axis = (k: number): Triple => rotated([+(k === 0), +(k === 1), +(k === 2)], frame);
  const entry = (i: number, j: number): number =>
    inertiaOf(whole, center, axis(i), axis(j)) - inertiaOf(part, center, axis(i), axis(j));
  for (let n = 0; n < JACOBI_ROTATIONS; n++) {
    // The turn θ about axis k that zeroes entry (i, j) has tan 2θ = 2 Iᵢⱼ / (Iᵢᵢ − Iⱼⱼ).
    const [k, i, j] = [n % 3, (n + 1) % 3, (n + 2) % 3];
    const gap = entry(i, i) - entry(j, j);
    const sine = (gap < 0 ? -2 : 2) * entry(i, j);
    let cosine = Math.abs(gap);
    for (let half = 0; half < 2; half++) cosine += Math.sqrt(cosine * cosine + sine * sine);
    const turn: Quadruple = [0, 0, 0, cosine || 1];
    turn[k] = sine;
    frame = unitRotation(multiplyRotations(frame, unitRotation(turn)));
  }
  const floor = ROUNDING * Math.max(...whole.moments);
  return { mass, center, moments: AXES.map((k) => (entry(k, k) > floor ? entry(k, k) : 0)) as Triple, frame };
}

function setAdditional(body: RapierBody, { mass, center, moments, frame }: Mass): void {
  body.setAdditionalMassProperties(mass, pointAt(center), pointAt(moments), writeRotation(frame), false);
  body.recomputeMassPropertiesFromColliders();
}

/** For each body, as of a hash of its whole mass: its colliders', the game's additional mass, and the last ballast. */
const known = new WeakMap<
  RapierBody,
  { hash: number; colliders: Mass; own: Mass; factors?: number[]; ballast?: Mass }
>();

/** Returns the undo. */
export function scaleMass(body: RapierBody, massFactor: number, inertiaFactor: number): () => void {
  // The game may have set an additional mass that no step has applied yet.
  body.recomputeMassPropertiesFromColliders();
  const whole = massOf(body);
  let entry = known.get(body);
  if (entry?.hash !== massHashOf(whole)) {
    setAdditional(body, NONE);
    const colliders = massOf(body);
    const own = difference(whole, colliders);
    setAdditional(body, own);
    known.set(body, (entry = { hash: massHashOf(massOf(body)), colliders, own }));
  }
  if (entry.factors?.[0] !== massFactor || entry.factors[1] !== inertiaFactor) {
    const wanted = { ...whole, mass: whole.mass * massFactor, moments: times(whole.moments, inertiaFactor) };
    entry.ballast = difference(wanted, entry.colliders);
    entry.factors = [massFactor, inertiaFactor];
  }
  setAdditional(body, entry.ballast!);
  const { own } = entry;
  return () => setAdditional(body, own);
}
