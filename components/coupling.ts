/** What a collider remembers when it stands for a body of a rigid-body engine. `src/rigid/exchange.ts` says how it is used. */
import type { Pose } from './math/pose.js';
import type { Triple } from './math/vector.js';

/** The linear or the angular half of a coupling. The units are the linear ones: read rad for m in the other. */
export interface Channel {
  /** What the engine's contacts, joints and forces did in its last step: the displacement over the step², in m/s². */
  last: Triple;
  /** The part of `last` that the step before had too, and the rest of the lasting acceleration, in m/s². */
  held: Triple;
  owed: Triple;
  /** The acceleration with gravity, in m/s²: averaged over a tick, that when the body was last awake, and as the collider has it. */
  mean: Triple;
  awake: Triple;
  applied: Triple;
  /** The engine's force over the body's own mass, averaged once and twice over some seconds, in m/s². */
  steady: Triple;
  steadier: Triple;
  /** The mass that the engine has lately laid on the body, over the body's own. */
  load: number;
  /** Over how long that is a mean, in s. */
  loadTime: number;
  /** The fraction of the load's inertia that is borrowed. */
  loan: number;
  /** An estimate of the load's sideways velocity, in m/s, and its mean difference from the body's, over the swing's speed. */
  loadVelocity: Triple;
  slip: number;
  /** What the collider is to be given in its next tick: a displacement in m, and a velocity in m/s. */
  shift: Triple;
  boost: Triple;
  /** How far the body is kept from the collider, in m. */
  slack: Triple;
  /** The collider's last tick: its displacement in m, and its velocity at each end in m/s. */
  travel: Triple;
  from: Triple;
  to: Triple;
  /** What Billow's bodies did to it in that tick, in m/s². */
  push: Triple;
  /** How much of its shift they kept it from making, in m: the most in any tick of this step. */
  blocked: number;
  /** The body's velocity as the last step left it, in m/s. */
  velocity: Triple;
  /** The factor on the mass or the inertia tensor, and for how long a smaller one would have done, in s. */
  scale: number;
  idle: number;
  /** Under a load: how much of the last tick's change of course the body is given before it is due, in m. */
  preview: Triple;
  /** The engine's force over the body's own mass, as far as it comes as a blow at the start of each step: a mean, in m/s². */
  blow: Triple;
}

export interface Coupling {
  /** The engine's number for the body. */
  id: number;
  /** Hashes of the shapes and of the surface that the collider was last given. */
  shapeHash: number;
  surfaceHash: number;
  /** For how long the collider is kept with nothing near, in s, or −1 for ever. */
  lifetime: number;
  /** The collider's pose in the body's frame. With a mass, that is the centre of mass and the principal axes. */
  frame: Pose;
  /** The moments of inertia about the collider's axes, over the mass, in m². */
  gyration: Triple;
  /** Where the last step left that frame of the body, and where the last tick left the collider. */
  pose: Pose;
  end: Pose;
  /** Flags: whether anything pushed the collider when it was last simulated, and whether it slept in its last tick. */
  touched: number;
  resting: number;
  /** Flags: whether the body followed the collider in the last step, and whether the engine tumbles it by Euler's equations. */
  led: number;
  tumbles: number;
  /** A flag: whether the game has said that the body's next move is a teleport. */
  teleports: number;
  /** The game's gravity scale, and the one that the body has while it follows the collider. */
  ownGravityScale: number;
  gravityScale: number;
  /** The mass that the collider's own joints need, over the mass that it has. */
  overload: number;
  /** The mean length of the engine's steps, in s. With 0, the next step starts the coupling afresh. */
  step: number;
  linear: Channel;
  angular: Channel;
}

const zero = (): Triple => [0, 0, 0];
const origin = (): Pose => ({ position: zero(), rotation: [0, 0, 0, 1] });

export const createChannel = (): Channel => ({
  last: zero(),
  held: zero(),
  owed: zero(),
  mean: zero(),
  awake: zero(),
  applied: zero(),
  steady: zero(),
  steadier: zero(),
  load: 0,
  loadTime: 0,
  loan: 0,
  loadVelocity: zero(),
  slip: 0,
  shift: zero(),
  boost: zero(),
  slack: zero(),
  travel: zero(),
  from: zero(),
  to: zero(),
  push: zero(),
  blocked: 0,
  velocity: zero(),
  scale: 1,
  idle: 0,
  preview: zero(),
  blow: zero(),
});

/** A snapshot stores the numbers in this order. */
export const createCoupling = (id: number): Coupling => ({
  id,
  shapeHash: 0,
  surfaceHash: 0,
  lifetime: 0,
  frame: origin(),
  gyration: [1, 1, 1],
  pose: origin(),
  end: origin(),
  touched: 0,
  resting: 0,
  led: 0,
  tumbles: 0,
  teleports: 0,
  ownGravityScale: 1,
  gravityScale: 1,
  overload: 0,
  step: 0,
  linear: createChannel(),
  angular: createChannel(),
});

type Tree = { [key: string]: Tree | number };

/** Visits each number of `tree` in the order of the keys of `model`, and replaces it. */
function mapNumbers(tree: Tree, model: Tree, map: (value: number) => number): void {
  for (const [key, part] of Object.entries(model)) {
    if (typeof part === 'number') tree[key] = map(tree[key] as number);
    else mapNumbers(tree[key] as Tree, part, map);
  }
}

const MODEL = /* @__PURE__ */ createCoupling(0) as unknown as Tree;

export function packCoupling(coupling: Coupling): Float64Array {
  const numbers: number[] = [];
  mapNumbers(coupling as unknown as Tree, MODEL, (value) => (numbers.push(value), value));
  return new Float64Array(numbers);
}

/** Nothing unless `numbers` are as many as `packCoupling` gives. */
export function unpackCoupling(numbers: Float64Array): Coupling | undefined {
  const coupling = createCoupling(0);
  let at = 0;
  mapNumbers(coupling as unknown as Tree, MODEL, () => numbers[at++]);
  return at === numbers.length ? coupling : undefined;
}
