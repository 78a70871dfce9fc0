/** A camp on rolling ground: a rigged sail, a tent on guy ropes, bunting and a lantern, all held up by attachments. */
import { cords, fabrics, line } from '../src/index.js';
import type { Anchor, Body, Cord } from '../src/index.js';
import { along, ease, sine } from './maths.js';
import { patch } from './meshes.js';
import { BRIGHTS, CORAL, CREAM, GOLD, IRON, TEAL, WOOD } from './palette.js';
import type { SceneDef, Stage } from './stage.js';
import type { Triple } from './types.js';

const GRASS = '#7fae5a';
const HEMP = '#d9b880';
/** The side of the ground, in m, and its points along each. */
const [SIDE, POINTS] = [14, 57];
/** The distance between a rope's points, in m. */
const SPACING = 0.12;
const CANVAS = { ...fabrics.denim, damping: 1 };

/** In m. It sinks to just under the floor at its border. */
function heightAt(x: number, z: number): number {
  const inland = 1 - ease(4, SIDE / 2, Math.sqrt(x * x + z * z));
  return inland * (0.4 + 0.16 * sine(62 * x + 40) + 0.12 * sine(75 * z + 25 * x)) - 0.02;
}

const above = (x: number, height: number, z: number): Triple => [x, heightAt(x, z) + height, z];
const between = (a: Triple, b: Triple, share: number): Triple => along(a, along(b, a, -1), share);
const distance = (a: Triple, b: Triple): number =>
  Math.sqrt(along(b, a, -1).reduce((sum, x) => sum + x * x, 0));

class Rigger {
  readonly #stage: Stage;
  #ropes: number = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  tie(a: Body | Anchor, b: Body | Anchor, point: Triple): void {
    this.#stage.simulation.attach({ a: { to: a, point }, b: { to: b, point } });
  }

  /** Stands a pole on the ground, and returns its top. */
  pole(x: number, height: number, z: number, radius: number = 0.03): Triple {
    const top = above(x, height, z);
    this.#stage.rod([x, 0, z], top, radius, WOOD);
    this.#stage.rod(top, top, 1.5 * radius, GOLD);
    return top;
  }

  /** Drives a peg into the ground, and returns its head. */
  peg(x: number, z: number): Triple {
    const head = above(x, 0.08, z);
    this.#stage.rod([x, 0, z], head, 0.02, IRON);
    return head;
  }

  /** A rope that is pinned at `from`. Its other end is tied to `holder`, or else pinned too. */
  rope(from: Triple, to: Triple, holder?: Body | Anchor, cord: Cord = cords.rope): Body {
    const points = 2 + Math.round(distance(from, to) / SPACING);
    const def = { mesh: line({ from, to, points }), cord, pins: holder ? [0] : [0, points - 1] };
    const rope = this.#stage.rope(`rope${++this.#ropes}`, def, { color: cord === cords.chain ? IRON : HEMP });
    if (holder) this.tie(rope, holder, to);
    return rope;
  }
}

/** A sheet laced to a ridge rope between two poles, with its eaves guyed to pegs. */
function addTent(stage: Stage, rig: Rigger): void {
  const ridge = [rig.pole(1.7, 1.55, -0.9), rig.pole(1.7, 1.55, 1.5)];
  const ridgeRope = rig.rope(ridge[0], ridge[1]);
  rig.rope(ridge[0], rig.peg(1.7, -2));
  rig.rope(ridge[1], rig.peg(1.7, 2.6));
  const place = (s: number, t: number): Triple =>
    along(between(ridge[0], ridge[1], 0.06 + 0.88 * t), [2.1 * (s - 0.5), 0.02 - 2.2 * Math.abs(s - 0.5), 0]);
  const tent = stage.cloth(
    'tent',
    { mesh: patch([25, 17], place), fabric: CANVAS, layer: 2, selfCollision: false },
    { pattern: 'stripes', colors: [CREAM, TEAL], repeat: [2, 2] },
  );
  // The lacing carries it. A grab can force cloth through a rope or a fold, and contact would then keep it there.
  ridgeRope.set({ mask: 1 });
  for (let k = 0; k <= 8; k++) rig.tie(tent, ridgeRope, place(0.5, k / 8));
  for (const s of [0, 1]) {
    for (const t of [0, 0.5, 1]) {
      const eave = place(s, t);
      rig.rope(rig.peg(eave[0] + 1.2 * (s - 0.5), eave[2] + 0.7 * (t - 0.5)), eave, tent);
    }
  }
}

/** A square sail, laced to a yard that hangs from the mast by two lifts, with a sheet from each clew. Returns the masthead. */
function addSail(stage: Stage, rig: Rigger): Triple {
  const [x, z] = [-2.3, 0.9];
  const head = above(x, 3.3, z);
  stage.collider({ shape: 'cylinder', radius: 0.045, height: head[1], position: [x, head[1] / 2, z] }, WOOD);
  stage.rod(head, head, 0.07, GOLD);
  const middle = along(head, [0, -0.65, -0.12]);
  const yard = stage.collider({ shape: 'box', size: [2, 0.05, 0.05], position: middle, mass: 3 }, WOOD, true);
  const place = (s: number, t: number): Triple =>
    along(middle, [1.8 * (s - 0.5), 1.7 * (t - 1) - 0.04, -0.35 * sine(180 * t) - 0.3 * (1 - t)]);
  const sail = stage.cloth(
    'sail',
    { mesh: patch([21, 21], place), fabric: { ...fabrics.cotton, damping: 1 } },
    { pattern: 'stripes', colors: [CREAM, CORAL], repeat: [1, 1] },
  );
  for (let k = 0; k <= 5; k++) rig.tie(sail, yard, place(k / 5, 1));
  for (const side of [-1, 1]) {
    rig.rope(along(head, [0.06 * side, 0, 0]), along(middle, [0.9 * side, 0.025, 0]), yard);
    rig.rope(rig.peg(x + 1.2 * side, z + 0.2), place((side + 1) / 2, 0), sail);
  }
  return head;
}

/** Pennants, each tied by its two top corners to a line. */
function addBunting(stage: Stage, rig: Rigger, from: Triple, to: Triple): void {
  const mesh = line({ from, to, points: 41, length: 1.02 * distance(from, to) });
  const cord = stage.rope(
    'bunting',
    { mesh, pins: [0, 40], cord: { thickness: 0.004, density: 0.04 } },
    { color: CREAM },
  );
  const pointAt = (i: number): Triple => [0, 1, 2].map((k) => mesh.positions[3 * i + k]) as Triple;
  for (let k = 0; k < 9; k++) {
    const ends = [pointAt(4 * k + 3), pointAt(4 * k + 6)].map((end) => along(end, [0, -0.012, 0]));
    const pennant = stage.cloth(
      `pennant${k + 1}`,
      {
        mesh: patch([4, 5], (s, t) =>
          along(between(ends[0], ends[1], 0.5 + (s - 0.5) * (0.12 + 0.88 * t)), [0, 0.36 * (t - 1), 0]),
        ),
        fabric: CANVAS,
      },
      { color: BRIGHTS[k % BRIGHTS.length] },
    );
    for (const end of ends) rig.tie(pennant, cord, end);
  }
}

/** A lantern on a chain, from the arm of a post. Returns the post's top. */
function addLantern(stage: Stage, rig: Rigger): Triple {
  const top = rig.pole(3.7, 2.6, -0.4, 0.04);
  const hook = along(top, [-0.1, -0.15, -0.7]);
  stage.rod(along(top, [0, -0.15, 0]), hook, 0.025, WOOD);
  const ring = along(hook, [0, -0.6, 0]);
  const position = along(ring, [0, -0.14, 0]);
  const lantern = stage.collider(
    { shape: 'cylinder', radius: 0.1, height: 0.28, position, mass: 1.5 },
    GOLD,
    true,
  );
  rig.rope(hook, ring, lantern, cords.chain);
  lantern.set({ velocity: [0.6, 0, 0] });
  return top;
}

export const camp: SceneDef = {
  name: 'camp',
  title: 'Camp',
  hint: 'Ropes hold it all up. Swing the lantern, or cut a guy rope.',
  view: { center: [0.2, 1.7, 0], size: [8.4, 4.2], azimuth: -14, elevation: 11 },
  ground: GRASS,
  weather: { on: true, speed: 2.2, heading: -75 },
  build(stage) {
    const at = (index: number): number => SIDE * (index / (POINTS - 1) - 0.5);
    const heights = Array.from({ length: POINTS ** 2 }, (_, i) =>
      heightAt(at(i % POINTS), at(Math.floor(i / POINTS))),
    );
    const ground = stage.simulation.addCollider({
      shape: 'heightfield',
      heights,
      points: [POINTS, POINTS],
      size: [SIDE, SIDE],
    });
    stage.drawables.push({ handle: ground, appearance: { color: GRASS } });
    const rig = new Rigger(stage);
    addTent(stage, rig);
    addBunting(stage, rig, along(addSail(stage, rig), [0.07, 0.03, 0]), addLantern(stage, rig));
    stage.simulation.settle({ seconds: 1 });
  },
};
