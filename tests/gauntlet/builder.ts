/** Makes the parts of one thing, of random materials, at rest and unstrained, in a frame that stands clear of the rest. */
import { box, cords, fabrics, grid, solids, tetrahedralize } from '../../src/index.js';
import type { BodyDef, ClothDef, RopeDef, SurfaceMesh, TetMesh } from '../../src/index.js';
import { sphere as sphereMesh } from '../geometry/shapes.js';
import type { Dice } from './dice.js';
import { Deformable, Rigid, type Part } from './parts.js';
import { Thing, type Scene } from './scene.js';
import { weightShapes, type Shape } from './shapes.js';
import { add, distance, mix, pointsOf, rotate, type Quaternion, type Vector } from './vectors.js';

/** A thing lies above y = 0 of its frame, and within this of its y axis, in m. */
const REACH = 0.9;
/** How far that axis may be from the middle of the scene along x and z, in m. */
const SCATTER = 0.12;
/** In kg. */
const MASSES = [0.3, 1, 3, 10, 40];

let lump: TetMesh | undefined;

/** Meshes of soft bodies, each within 0.2 m of its origin. */
const solidMeshes: Record<string, () => TetMesh> = {
  block: () => box({ size: [0.26, 0.18, 0.22], points: [4, 3, 4] }),
  'tetrahedralized ball': () => (lump ??= tetrahedralize(sphereMesh(0.14, [0, 0, 0], 12), { cells: 4 })),
};

/** Moves the inner vertices of a grid by up to a quarter of a cell, and splits its cells along random diagonals. */
function irregular(dice: Dice, columns: number, rows: number): SurfaceMesh {
  const [positions, indices]: number[][] = [[], []];
  const shifted = (i: number, count: number) =>
    (i + (i % (count - 1) ? dice.between(-0.25, 0.25) : 0)) / (count - 1);
  for (let a = 0; a < columns * rows; a++) {
    const [column, row] = [a % columns, Math.floor(a / columns)];
    positions.push(shifted(column, columns), shifted(row, rows), 0);
    if (column === columns - 1 || row === rows - 1) continue;
    const [b, c, d] = [a + 1, a + columns + 1, a + columns];
    indices.push(...(dice.chance(0.5) ? [a, b, c, a, c, d] : [a, b, d, b, c, d]));
  }
  return { positions, indices };
}

/** Points and rotations that it is given are in the thing's frame. */
export class Builder {
  readonly scene: Scene;
  readonly dice: Dice;
  readonly thing = new Thing();
  readonly #origin: Vector;
  readonly #heading: Quaternion;

  constructor(scene: Scene) {
    const { dice } = scene;
    [this.scene, this.dice] = [scene, dice];
    const [x, z] = [dice.between(-SCATTER, SCATTER), dice.between(-SCATTER, SCATTER)];
    const y = scene.clearHeight({ min: [x - REACH, 0, z - REACH], max: [x + REACH, 0, z + REACH] });
    const halfAngle = dice.between(0, Math.PI);
    this.#origin = [x, y + dice.between(0, 0.3), z];
    this.#heading = [0, Math.sin(halfAngle), 0, Math.cos(halfAngle)];
  }

  toWorld(point: Vector): Vector {
    return add(this.#origin, rotate(this.#heading, point));
  }

  /** `place` takes s and t, each from 0 to 1. Vertices are numbered with s running fastest. */
  sheet(points: [number, number], place: (s: number, t: number) => Vector, pins: number[] = []): Deformable {
    const even = this.dice.chance(0.65);
    const flat = even ? grid({ u: [1, 0, 0], v: [0, 1, 0], points }) : irregular(this.dice, ...points);
    const mesh = { ...flat, positions: pointsOf(flat.positions).flatMap(([s, t]) => place(s, t)) };
    return this.cloth(`${even ? 'grid' : 'irregular'} ${points.join('×')}`, { mesh, pins });
  }

  cloth(form: string, def: ClothDef): Deformable {
    const [name, fabric] = this.dice.entry(fabrics);
    return this.#body(`${name} ${form}`, 'addCloth', { fabric, ...def });
  }

  /** `place` takes a number from 0 to 1. */
  rope(place: (s: number) => Vector, pinnedEnds: 0 | 1 | 2): Deformable {
    const [name, cord] = this.dice.entry(cords);
    const count = this.dice.pick([7, 13, 25, 41]);
    const positions = Array.from({ length: count }, (_, i) => place(i / (count - 1))).flat();
    const pins = [0, count - 1].slice(0, pinnedEnds);
    return this.cord(`${name} of ${count} points`, { mesh: { positions }, cord, pins });
  }

  cord(name: string, def: RopeDef): Deformable {
    return this.#body(name, 'addRope', { ...def });
  }

  /** It lies within 0.2 m of its centre. */
  solid(centre: Vector): Deformable {
    const [[name, solid], [form, make]] = [this.dice.entry(solids), this.dice.entry(solidMeshes)];
    const [mesh, rotation] = [make(), this.dice.rotation()];
    const positions = pointsOf(mesh.positions).flatMap((point) => add(centre, rotate(rotation, point)));
    const part = this.#body(`${name} ${form}`, 'addSoftBody', { mesh: { ...mesh, positions }, solid });
    return Object.assign(part, { rolls: mesh === lump });
  }

  /** A collider with a mass, of any shape, turned any way, within `radius` of its centre. */
  weight(centre: Vector, radius: number): Rigid {
    return this.shapedWeight(centre, this.dice.entry(weightShapes)[1](radius), this.dice.rotation());
  }

  shapedWeight(centre: Vector, shape: Shape, rotation: Quaternion = this.#heading): Rigid {
    const mass = this.dice.pick(MASSES);
    const name = `${mass} kg ${shape.def.shape}`;
    return this.#keep(this.scene.addRigid(name, shape, mass, this.toWorld(centre), rotation));
  }

  /** Attaches a point of a body to the nearest point of another part, with the length that is between them now. */
  tie(from: Deformable, point: Vector, to: Part): void {
    const start = this.toWorld(point);
    const gap = (other: Vector) => distance(other, start);
    const end = to.points.reduce((nearest, other) => (gap(other) < gap(nearest) ? other : nearest));
    const handle = to instanceof Rigid ? to.collider : (to as Deformable).body;
    this.scene.simulation.attach({ a: { to: from.body, point: start }, b: { to: handle, point: end } });
  }

  #body(
    name: string,
    call: 'addCloth' | 'addRope' | 'addSoftBody',
    def: BodyDef & Record<string, unknown>,
  ): Deformable {
    const { simulation } = this.scene;
    const tearing = this.dice.chance(0.25) && this.dice.pick([1.3, 2.5]);
    const body = simulation[call]({
      ...def,
      tearing,
      position: this.#origin,
      rotation: this.#heading,
    } as any);
    const pins = body.pinned().length;
    this.thing.hung ||= pins > 0;
    const notes = `${pins ? ` on ${pins} pin${pins > 1 ? 's' : ''}` : ''}${tearing ? ` that tears at ${tearing}` : ''}`;
    return this.#keep(new Deformable(name + notes, simulation, body));
  }

  #keep<Kept extends Part>(part: Kept): Kept {
    this.thing.parts.push(part);
    return part;
  }
}

export const straight = (from: Vector, to: Vector) => (s: number) => mix(from, to, s);
