/** The kinds of thing that a scene is made of. To add one, add an entry to `things` or to `scenery`. */
import { sphere as sphereMesh } from '../geometry/shapes.js';
import { Builder, straight } from './builder.js';
import { GRAVITY, type Deformable } from './parts.js';
import { Thing, type Scene } from './scene.js';
import { capsule, cuboid, cylinder, octahedron, ridge, sphere, tetrahedron, type Shape } from './shapes.js';
import { add, cross, dot, rotate, subtract, vectorOf, type Quaternion, type Vector } from './vectors.js';

/** A level square. */
const square =
  (side: number, y: number) =>
  (s: number, t: number): Vector => [side * (s - 0.5), y, side * (t - 0.5)];
const corners = (n: number) => [0, n - 1, n * n - n, n * n - 1];
const range = (count: number) => Array.from({ length: count }, (_, i) => i);

/** In m³. */
function volumeOf({ body, points }: Deformable): number {
  const triangles = body.triangles();
  let sixTimes = 0;
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => subtract(points[triangles[i + k]], points[0]));
    sixTimes += dot(a, cross(b, c));
  }
  return sixTimes / 6;
}

/** Its gas does the work p ΔV as it swells. What a tear lets out is not taken back. */
function balloon(make: Builder, centre: Vector): Deformable {
  const pressure = make.dice.pick([50, 120, 200]);
  const part = make.cloth(`balloon at ${pressure} Pa`, { mesh: sphereMesh(0.18, centre, 10), pressure });
  const first = volumeOf(part);
  let [largest, sealed] = [first, true];
  make.thing.work = () => {
    // A tear comes at the end of a tick, so the gas has worked through that tick too.
    if (sealed) largest = Math.max(largest, volumeOf(part));
    sealed = part.whole;
    return pressure * (largest - first);
  };
  return part;
}

export type Kind = (make: Builder) => unknown;

export const things: Record<string, Kind> = {
  'loose sheet'(make) {
    const [n, rotation] = [make.dice.pick([8, 13, 18]), make.dice.rotation()];
    make.sheet([n, n], (s, t) => add([0, 0.57, 0], rotate(rotation, square(0.8, 0)(s, t))));
  },
  'pinned sheet'(make) {
    const n = make.dice.pick([8, 13, 18]);
    make.sheet([n, n], square(0.9, 0.3), corners(n).slice(0, make.dice.pick([1, 2, 4, 4])));
  },
  trampoline(make) {
    const n = make.dice.pick([10, 16]);
    const border = range(n * n).filter((i) => (i % n) % (n - 1) === 0 || Math.floor(i / n) % (n - 1) === 0);
    make.sheet([n, n], square(1.1, 0.3), border);
  },
  balloon: (make) => balloon(make, [0, 0.25, 0]),
  rope: (make) => make.rope(straight([-0.6, 0.2, 0], [0.6, 0.2, 0]), make.dice.pick([0, 1])),
  clothesline: (make) => make.rope(straight([-0.85, 1, 0], [0.85, 1, 0]), 2),
  solid: (make) => make.solid([0, 0.25, 0]),
  weight: (make) => make.weight([0, 0.3, 0], make.dice.between(0.12, 0.25)),
  pendulum(make) {
    const end: Vector = [0.35, 0.4, 0];
    const rope = make.rope(straight([-0.35, 0.4, 0], end), 1);
    const loads = [
      () => make.weight([0.49, 0.4, 0], 0.12),
      () => make.solid([0.58, 0.4, 0]),
      () => balloon(make, [0.58, 0.4, 0]),
    ];
    make.tie(rope, end, loads[make.dice.pick([0, 0, 0, 1, 2])]());
  },
  /** A loose rope with a weight at each end, which snaps taut across whatever it lands on. */
  bolas(make) {
    const rope = make.rope(straight([-0.5, 0.2, 0], [0.5, 0.2, 0]), 0);
    for (const side of [-1, 1])
      make.tie(rope, [0.5 * side, 0.2, 0], make.weight([0.64 * side, 0.2, 0], 0.12));
  },
  bunting(make) {
    const rope = make.rope(straight([-0.6, 0.4, 0], [0.6, 0.4, 0]), 2);
    for (const x of [-0.2, 0.2]) {
      const pennant = make.sheet([4, 5], (s, t) => [x + (s - 0.5) * (0.3 - 0.25 * t), 0.375 - 0.3 * t, 0]);
      for (const side of [-0.15, 0.15]) make.tie(rope, [x + side, 0.4, 0], pennant);
    }
  },
  /** It starts level, with its hem pinned to a bar that has a mass. */
  banner(make) {
    const cloth = make.sheet([9, 9], square(0.6, 0.4), range(9));
    const bar = make.shapedWeight([0, 0.4, 0.36], cuboid([0.6, 0.08, 0.08]));
    cloth.body.pin(
      range(9).map((i) => 72 + i),
      bar.collider,
    );
  },
  parachute(make) {
    const place = square(0.7, 0.5);
    const canopy = make.sheet([10, 10], place);
    const load = make.weight([0, 0.15, 0], 0.12);
    for (const s of [0, 1]) for (const t of [0, 1]) make.tie(canopy, place(s, t), load);
  },
  /** Cloth on a level skin that stands still, as a garment is. */
  cape(make) {
    const cloth = make.sheet([10, 10], square(0.7, 0.3), range(10));
    const anchor = make.scene.simulation.addAnchor({ position: make.toWorld([0, 0.3, 0]) });
    cloth.body.setSkin({ anchor });
    make.thing.teleport = (offset) => anchor.teleport(add(vectorOf(anchor.position), offset));
    make.thing.energyOnSkin = () => cloth.mass * GRAVITY * anchor.position.y;
  },
};

const LYING: Quaternion = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];

/** Each shape, the height of its centre in m, and its rotation. */
export const scenery: Record<string, [Shape, number, Quaternion?]> = {
  boulder: [sphere(0.25), 0.2],
  table: [cuboid([0.6, 0.4, 0.5]), 0.2],
  pedestal: [cylinder(0.07, 0.5), 0.25],
  rail: [capsule(0.04, 1.6), 0.7, LYING],
  wedge: [tetrahedron(0.45), 0.1],
  pyramid: [octahedron(0.4), 0],
  ridge: [ridge(1.6, 0.25), 0],
};

export function addScenery(scene: Scene, name: string): Thing {
  const [shape, height, rotation] = scenery[name];
  const thing = new Thing();
  thing.parts.push(scene.addRigid(name, shape, 0, [0, height, 0], rotation));
  scene.things.push(thing);
  scene.tell(`there is a ${name}`);
  return thing;
}

/** Lets a thing go above all that is there. */
export function drop(scene: Scene, name: string, kind: Kind = things[name]): Thing {
  const make = new Builder(scene);
  kind(make);
  const { thing } = make;
  scene.things.push(thing);
  scene.energyPutIn += thing.energy;
  const parts = thing.parts.map((part) => part.name).join(' + ');
  scene.tell(`${name} (${parts}) from ${thing.bounds.min[1].toFixed(2)} m`);
  return thing;
}
