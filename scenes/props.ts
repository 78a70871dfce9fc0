/** The props that several scenes share: rails, flagpoles, clips and jellies. */
import {
  box,
  fabrics,
  grid,
  type Body,
  type ClothDef,
  type Collider,
  type SoftBodyDef,
  type TetMesh,
} from '../src/index.js';
import { along, level, onDisc, sine } from './maths.js';
import { patch } from './meshes.js';
import { CREAM, GOLD, IRON, WOOD } from './palette.js';
import type { Stage } from './stage.js';
import type { Appearance, Triple } from './types.js';

/** A post from the floor up to a point, with a knob on it. */
export function post(stage: Stage, top: Triple, radius: number = 0.022): void {
  const [x, , z] = top;
  stage.rod([x, 0, z], top, radius, WOOD);
  stage.rod([x, 0, z], [x, 1.2 * radius, z], 4 * radius, IRON);
  stage.rod(top, top, 1.8 * radius, GOLD);
}

/** A bar between two posts. */
export function rail(stage: Stage, from: Triple, to: Triple): void {
  stage.rod(from, to, 0.016, WOOD);
  for (const end of [from, to]) post(stage, end);
}

/** Pins a vertex of a body to a bead that touches nothing, and that the pointer can move. */
export function clip(stage: Stage, body: Body, vertex: number, radius: number = 0.025): Collider {
  const at = 3 * body.particleOf(vertex);
  const [x, y, z] = body.positions().subarray(at, at + 3);
  const bead = stage.collider({ shape: 'sphere', radius, position: [x, y, z], mask: 0 }, GOLD, true);
  body.pin([vertex], bead);
  return bead;
}

export interface Curtain extends Omit<ClothDef, 'mesh'> {
  /** The middle of its top edge. */
  top: Triple;
  /** The direction of its top edge, in degrees from +x towards +z. */
  heading: number;
  /** Width and height, in m. */
  size: [number, number];
  points: [number, number];
  /** How many pleats its top edge is gathered into. Default: none. */
  pleats?: number;
}

/** Cloth that hangs by its whole top edge, or by the pins that it names. */
export function curtain(stage: Stage, name: string, def: Curtain, appearance: Appearance): Body {
  const { top, heading, size, points, pleats = 0, ...rest } = def;
  const mesh = patch(points, (s, t) => {
    const flat = along([0, (t - 1) * size[1], 0], level(heading, size[0]), s - 0.5);
    return along(flat, level(heading + 90, 0.035), sine(360 * pleats * s));
  });
  return stage.cloth(name, { mesh, position: top, pins: ({ y }) => y > -1e-6, ...rest }, appearance);
}

/** A rail a little wider than the curtain that hangs from it. */
export function railFor(
  stage: Stage,
  { top, heading, size }: Pick<Curtain, 'top' | 'heading' | 'size'>,
): void {
  const half = level(heading, size[0] / 2 + 0.14);
  const above = along(top, [0, 0.014, 0]);
  rail(stage, along(above, half, -1), along(above, half));
}

export const FLAG_POINTS: [number, number] = [40, 29];

/** A flag, 1.4 m by 1 m, on a pole that is a cylinder collider. `top` is the top of the pole. */
export function flagOnPole(stage: Stage, top: Triple, def: Omit<ClothDef, 'mesh'>): Body {
  const [x, height, z] = top;
  stage.collider({ shape: 'cylinder', radius: 0.028, height, position: [x, height / 2, z] }, CREAM);
  stage.rod(top, top, 0.06, GOLD);
  stage.rod([x, 0, z], [x, 0.06, z], 0.16, IRON);
  const mesh = grid({ u: [1.4, 0, 0], v: [0, 1, 0], points: FLAG_POINTS });
  const fabric = { ...fabrics.cotton, density: 0.16, flexuralRigidity: 1.5e-4 };
  return stage.cloth(
    'flag',
    { mesh, fabric, position: [x + 0.045, height - 1.09, z], ...def },
    { pattern: 'banner' },
  );
}

/** A level ring of tetrahedra about the origin: a bar whose square section is rounded, bent until its ends meet. */
export function jellyRing(radius: number, tube: number): TetMesh {
  const { positions: straight, tetrahedra } = box({ size: [1, 2, 2], points: [37, 6, 6] });
  const positions: number[] = [];
  const vertices = new Map<string, number>();
  const vertexOf = (corner: number): number => {
    const [x, u, v] = [0, 1, 2].map((k) => straight[3 * corner + k]);
    const degrees = Math.round(360 * (x + 0.5)) % 360;
    const key = `${degrees} ${u} ${v}`;
    if (!vertices.has(key)) {
      const [out, up] = onDisc(u, v);
      vertices.set(key, vertices.size);
      positions.push(...along(level(degrees, radius + tube * out), [0, tube * up, 0]));
    }
    return vertices.get(key)!;
  };
  return { tetrahedra: Array.from(tetrahedra, vertexOf), positions };
}

/** A block with `across` points along its shortest side, whose edges are rounded over a quarter of that side. */
export function jellyBlock(size: Triple, def: Omit<SoftBodyDef, 'mesh'>, across: number = 7): SoftBodyDef {
  const spacing = Math.min(...size) / (across - 1);
  const rounding = Math.max(1.5 * spacing, Math.min(...size) / 4);
  const points = size.map((side) => Math.round(side / spacing) + 1) as Triple;
  const { positions: corners, tetrahedra } = box({ size, points });
  const positions = Float64Array.from(corners);
  for (let i = 0; i < positions.length; i += 3) {
    // How far the point is outside the block's core, along each axis. That offset goes from a cube to a ball.
    const beyond = size.map(
      (side, k) =>
        Math.sign(corners[i + k]) * Math.max(0, Math.abs(corners[i + k]) - Math.max(0, side / 2 - rounding)),
    );
    const length = Math.sqrt(beyond.reduce((sum, part) => sum + part * part, 0));
    const shrink = length > 0 ? 1 - Math.max(...beyond.map(Math.abs)) / length : 0;
    beyond.forEach((part, k) => (positions[i + k] -= shrink * part));
  }
  return { mesh: { positions, tetrahedra }, ...def };
}
