/** The ropes of the bridge, and the cargo net with its slings. Havok's bodies are tied to them once it has loaded. */
import { along, sine } from '../../../scenes/maths.js';
import { patch } from '../../../scenes/meshes.js';
import { GOLD, IRON, WOOD } from '../../../scenes/palette.js';
import type { Stage } from '../../../scenes/stage.js';
import type { Appearance, Triple } from '../../../scenes/types.js';
import { line, type Anchor, type Body } from '../../../src/index.js';
import { HALF_WIDTH, PIER, PLANK, POINTS_A_PLANK, RAIL_HEIGHT } from './layout.js';

export const HEMP: Appearance = {
  pattern: 'chevron',
  colors: ['#e9cf9a', '#b98d52', '#dcb97c', '#a67a45'],
  repeat: [0.5, 0.5],
};
const HAWSER = { density: 0.5, stiffness: 8e5, thickness: 0.02, damping: 1 };
const LANYARD = { density: 0.15, thickness: 0.01, damping: 1 };
/** Ropes that are knotted together need not meet one another, or the planks that they run through. */
export const BRIDGE = { layer: 2, mask: ~2 };
const CARGO = { layer: 8, mask: ~8 };
/** The side of the net, in m, and its openings along that. */
const [NET_SIDE, OPENINGS] = [1.8, 14];

export function pointOf(body: Body, particle: number): Triple {
  return [...body.positions().subarray(3 * particle, 3 * particle + 3)] as Triple;
}

export function tie({ simulation }: Stage, a: Body, b: Body | Anchor, point: Triple): void {
  simulation.attach({ a: { to: a, point }, b: { to: b, point } });
}

/** One side of the bridge: a deck rope, a handrail, and the lacing between them. Returns the deck rope. */
function addSide(stage: Stage, name: string, side: number): Body {
  const points = PLANK.count * POINTS_A_PLANK + 1;
  const span = (part: string, y: number, z: number, reach: number, slack: number): Body => {
    const mesh = line({ from: [-reach, y, z], to: [reach, y, z], points, length: 2 * reach * slack });
    return stage.rope(`${name}${part}`, { mesh, cord: HAWSER, pins: [0, points - 1], ...BRIDGE }, HEMP);
  };
  const deck = span('Deck', PIER.height - 0.04, side * HALF_WIDTH, PIER.inner, 1.008);
  const [top, post, z] = [PIER.height + RAIL_HEIGHT, PIER.inner + 0.14, side * (HALF_WIDTH + 0.1)];
  const rail = span('Rail', top, z, post, 1.018);
  // The lacing goes up to the handrail and down to the deck again, past every second plank.
  const knots = Array.from({ length: PLANK.count - 1 }, (_, k) =>
    pointOf(k % 2 ? deck : rail, POINTS_A_PLANK * (k + 1)),
  );
  const positions = knots.flatMap((knot, k) =>
    k === 0
      ? knot
      : [1, 2, 3, 4].flatMap((step) => along(knots[k - 1], along(knot, knots[k - 1], -1), step / 4)),
  );
  const lacing = stage.rope(`${name}Lacing`, { mesh: { positions }, cord: LANYARD, ...BRIDGE }, HEMP);
  knots.forEach((knot, k) => tie(stage, lacing, k % 2 ? deck : rail, knot));
  for (const x of [-post, post]) {
    stage.rod([x, PIER.height, z], [x, top + 0.1, z], 0.06, WOOD);
    stage.rod([x, PIER.height, z], [x, PIER.height + 0.06, z], 0.09, IRON);
    stage.rod([x, top + 0.14, z], [x, top + 0.14, z], 0.08, GOLD);
  }
  return deck;
}

/** Returns the two deck ropes. */
export function addBridge(stage: Stage): Body[] {
  return [addSide(stage, 'near', -1), addSide(stage, 'far', 1)];
}

/** A net that is spread on the ground, with its rim drawn up by slings that meet at `ring`. Returns the slings. */
export function addCargoNet(stage: Stage, ring: Triple): Body[] {
  const place = (s: number, t: number): Triple => {
    const [u, v] = [2 * s - 1, 2 * t - 1];
    const rim = Math.max(0, Math.sqrt(u * u + v * v) - 0.5);
    const reach = (NET_SIDE / 2) * (1 - 0.3 * rim);
    return [ring[0] + reach * u, 0.02 + 0.9 * rim * sine(90 * Math.min(1, 1.5 * rim)), ring[2] + reach * v];
  };
  const fabric = {
    density: 1.2,
    structural: 3e4,
    shear: 20,
    flexuralRigidity: 0,
    drag: 0.15,
    damping: 1.5,
    thickness: 0.012,
    friction: 0.9,
  };
  const net = stage.cloth(
    'net',
    { mesh: patch([OPENINGS + 1, OPENINGS + 1], place), fabric, selfCollision: false, ...CARGO },
    { pattern: 'net', repeat: [OPENINGS, OPENINGS], color: '#d9d0bb', cord: 3 },
  );
  return [0, 1, 2, 3].map((corner) => {
    const to = place(corner & 1, corner >> 1);
    const from = along(ring, along(to, ring, -1), 0.02);
    const sling = stage.rope(
      `sling${corner + 1}`,
      { mesh: line({ from, to, points: 8 }), cord: LANYARD, ...CARGO },
      HEMP,
    );
    tie(stage, sling, net, to);
    return sling;
  });
}
