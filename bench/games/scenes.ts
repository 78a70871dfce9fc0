/** What games run, as plain definitions that every engine reads. Whatever they do not name is at its default. */
import type { Quadruple } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import type * as Billow from '../../src/index.js';

export type Library = typeof Billow;

export interface Pose {
  position: Triple;
  rotation?: Quadruple;
}

/** The pose at a time, in s. */
export type Path = (time: number) => Pose;

export interface Game {
  /** Each starts upright. */
  colliders: { def: Billow.ColliderDef; path?: Path }[];
  /** The pins of a cloth with a `carrier` follow it. It does not turn. */
  cloths?: { def: Billow.ClothDef; carrier?: Path }[];
  solids?: Billow.SoftBodyDef[];
  wind?: Billow.WindDef;
  /** Off unless stated, so that the time is that of the work. */
  sleeping?: boolean;
  /** The first cloth is added, reset and removed, a tick each, again and again. */
  respawns?: boolean;
  /** A fast collider's path, and a time at which it is well into the cloth. Then the worst tick counts, not the mean. */
  impact?: { path: Path; time: number };
  /** Default: 240. */
  ticks?: number;
}

const FLOOR: Game['colliders'][number] = { def: { shape: 'plane' } };
const BREEZE: Billow.WindDef = { velocity: [0, 0, 1] };

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

const yaw = (angle: number): Billow.Quat => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
const pitch = (angle: number): Quadruple => [Math.sin(angle / 2), 0, 0, Math.cos(angle / 2)];

function levelSheet({ grid }: Library, side: number, points: number, height: number): Billow.SurfaceMesh {
  const origin: Billow.Vec3 = [-side / 2, height, -side / 2];
  return grid({ origin, u: [side, 0, 0], v: [0, 0, side], points: [points, points] });
}

/** 2 m square, on a rail. */
export function curtain({ grid }: Library, points: number): Billow.ClothDef {
  const mesh = grid({ origin: [-1, 2.2, 0], u: [2, 0, 0], v: [0, -2, 0], points: [points, points] });
  return { mesh, pins: ({ y }) => y > 2.19 };
}

interface Garment {
  columns: number;
  rows: number;
  /** The heights and radii of its top and its hem, in m. */
  heights: [number, number];
  radii: [number, number];
  /** How much wider it is in x than those radii, in m. */
  shoulders: number;
  /** The angle about the y axis, from +z, a share of the way along a row. */
  angleAt(share: number): number;
}

const CAPE: Garment = {
  columns: 14,
  rows: 22,
  heights: [1.55, 0.45],
  radii: [0.22, 0.46],
  shoulders: 0.02,
  angleAt: (share) => Math.PI - 1.8 * (share - 0.5),
};
const SKIRT: Garment = {
  columns: 33,
  rows: 10,
  heights: [1.05, 0.55],
  radii: [0.2, 0.32],
  shoulders: 0,
  angleAt: (share) => 2 * Math.PI * (share % 1),
};

/** Part of a cone, as plain triangles such as a modelling program exports, pinned along its top. */
function garment({ columns, rows, heights, radii, shoulders, angleAt }: Garment, x: number): Billow.ClothDef {
  const positions: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row < rows; row++) {
    const [height, radius] = [heights, radii].map(([top, hem]) => top + ((hem - top) * row) / (rows - 1));
    for (let column = 0; column < columns; column++) {
      const angle = angleAt(column / (columns - 1));
      positions.push((radius + shoulders) * Math.sin(angle), height, radius * Math.cos(angle));
      const here = row * columns + column;
      const below = here + columns;
      if (row + 1 < rows && column + 1 < columns)
        indices.push(here, below, here + 1, here + 1, below, below + 1);
    }
  }
  const pins = ({ y }: Billow.Point): boolean => y > heights[0] - 0.01;
  return {
    mesh: { positions, indices },
    pins,
    position: [x, 0, 0],
    inertia: 0.7,
    fabric: { thickness: 0.01 },
  };
}

/** A trunk, two legs and two arms. Each hangs from a joint, and swings by `swing` radians. */
const LIMBS = [
  { joint: [0, 1.55], radius: 0.14, height: 0.65, swing: 0 },
  ...[-1, 1].map((side) => ({ joint: [0.08 * side, 0.95], radius: 0.07, height: 0.9, swing: -0.6 * side })),
  ...[-1, 1].map((side) => ({ joint: [0.3 * side, 1.45], radius: 0.045, height: 0.55, swing: 0.4 * side })),
];

/** The runner in a lane reaches 5 m/s in the first second. */
function runner(lane: number): Required<Pick<Game, 'colliders' | 'cloths'>> {
  const x = 3 * lane;
  const covered = (time: number): number => (time < 1 ? 2.5 * time ** 2 : 5 * (time - 0.5));
  const carrier: Path = (time) => ({ position: [x, 0, covered(time)] });
  const colliders = LIMBS.map(({ joint, radius, height, swing }): Game['colliders'][number] => ({
    def: {
      shape: 'capsule',
      radius,
      height,
      friction: 0.1,
      position: [x + joint[0], joint[1] - height / 2, 0],
    },
    path(time) {
      const angle = Math.min(time, 1) * swing * Math.sin(9 * time + lane);
      const [drop, lag] = [(height / 2) * Math.cos(angle), (height / 2) * Math.sin(angle)];
      return { position: [x + joint[0], joint[1] - drop, covered(time) - lag], rotation: pitch(angle) };
    },
  }));
  return { colliders, cloths: [CAPE, SKIRT].map((kind) => ({ def: garment(kind, x), carrier })) };
}

/** The runners in some of the ten lanes. */
export function runnersIn(firstLane: number, count: number): Game {
  const all = times(count, (index) => runner(firstLane + index));
  return {
    colliders: [FLOOR, ...all.flatMap(({ colliders }) => colliders)],
    cloths: all.flatMap(({ cloths }) => cloths),
  };
}

function tables(library: Library): Game {
  return {
    colliders: [
      FLOOR,
      { def: { shape: 'cylinder', radius: 0.18, height: 0.05, position: [0, 1, 0] } },
      { def: { shape: 'box', size: [1.2, 0.06, 0.8], position: [3, 0.8, 0] } },
    ],
    cloths: [
      { def: { mesh: levelSheet(library, 0.95, 35, 1.12) } },
      { def: { mesh: levelSheet(library, 1.6, 35, 0.9), position: [3, 0, 0], rotation: yaw(0.2) } },
    ],
  };
}

function layers(library: Library): Game {
  return {
    colliders: [FLOOR, { def: { shape: 'sphere', radius: 0.3, position: [0, 0.3, 0] } }],
    cloths: times(5, (layer) => ({
      def: { mesh: levelSheet(library, 1.5, 24, 0.7 + 0.1 * layer), rotation: yaw(0.6 * layer) },
    })),
  };
}

function heap({ box }: Library): Game {
  const wall = (x: number, z: number): Game['colliders'][number] => ({
    def: { shape: 'plane', position: [0.8 * x, 0, 0.8 * z], normal: [-x, 0, -z] },
  });
  // Nine to a level, each a little off its place so that the columns topple.
  const place = (index: number): Billow.Vec3 => [
    0.48 * ((index % 3) - 1) + 0.03 * Math.sin(index),
    0.3 + 0.5 * Math.floor(index / 9),
    0.48 * ((Math.floor(index / 3) % 3) - 1) + 0.03 * Math.cos(2 * index),
  ];
  const mesh = box({ size: [0.4, 0.4, 0.4], points: [5, 5, 5] });
  return {
    colliders: [FLOOR, wall(1, 0), wall(-1, 0), wall(0, 1), wall(0, -1)],
    solids: times(50, (index) => ({ mesh, position: place(index) })),
  };
}

function crate(library: Library): Game {
  return {
    colliders: [FLOOR, { def: { shape: 'box', size: [0.5, 0.5, 0.5], mass: 50, position: [1.26, 0.25, 0] } }],
    cloths: [{ def: curtain(library, 48) }],
    wind: BREEZE,
  };
}

function shot(library: Library): Game {
  const path: Path = (time) => ({ position: [0, 1.15, 30 * Math.max(0, time - 1 / 3) - 3] });
  return {
    colliders: [FLOOR, { def: { shape: 'sphere', radius: 0.05, ...path(0) }, path }],
    cloths: [{ def: curtain(library, 64) }],
    wind: BREEZE,
    impact: { path, time: 0.45 },
    ticks: 60,
  };
}

function idle(library: Library): Game {
  const boxes = times(5000, (index): Game['colliders'][number] => ({
    def: {
      shape: 'box',
      size: [0.3, 0.3, 0.3],
      position: [1.3 * (index % 71), 5, 1.3 * Math.floor(index / 71)],
    },
  }));
  return { colliders: [FLOOR, ...boxes], cloths: [{ def: curtain(library, 8) }], sleeping: true };
}

function spawn(library: Library): Game {
  const cloths = [{ def: curtain(library, 64) }];
  return { colliders: [FLOOR], cloths, sleeping: true, respawns: true, ticks: 30 };
}

const runners = (): Game => runnersIn(0, 10);

export const games = { tables, layers, heap, runners, crate, shot, idle, spawn };
export type GameName = keyof typeof games;
export const gameNames = Object.keys(games) as GameName[];
export const ticksOf = (game: Game): number => game.ticks ?? 240;
