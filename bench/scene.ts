/** Expands a workload into particles and constraints, so that every engine gets the same ones. */
import type { Workload, WorkloadCloth, WorkloadSolid } from '../scenes/workloads.js';
import { placeGauges } from './gauges.js';
import { distance, groupsOf, massesOf, signedVolume } from './geometry.js';

export type Triangle = [number, number, number];
export type Tetrahedron = [number, number, number, number];

export interface Spring {
  ends: [number, number];
  family: 'structural' | 'shear' | 'bending';
  /** In N/m. Infinity is rigid. */
  stiffness: number;
}

export interface SceneBody {
  positions: Float32Array;
  /** In kg: each triangle's or tetrahedron's mass, shared among its corners. */
  masses: Float32Array;
  pins: number[];
  springs: Spring[];
  triangles: Triangle[];
  tetrahedra: Tetrahedron[];
}

export interface Scene {
  workload: Workload;
  bodies: SceneBody[];
  selfCollision: boolean;
  /** Of irregular triangles: see gauges.ts. */
  readGauges?: (positions: Float32Array) => number[];
}

/** In s. */
export const TICK = 1 / 60;
/** Along y, in m/s². */
export const GRAVITY = -9.81;
/** The peers stand on a box with its top at y = 0. In m. */
export const FLOOR_HALF_SIZE: [number, number, number] = [20, 1, 20];

function clothBody({ mesh, fabric, pins = [] }: WorkloadCloth): SceneBody {
  const [columns, rows] = mesh.points ?? [0, 0];
  const springs: Spring[] = [];
  const join = (family: Spring['family'], a: number, b: number): void => {
    springs.push({ ends: [a, b], family, stiffness: fabric[family] });
  };
  for (let row = 0, point = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, point++) {
      if (column + 1 < columns) join('structural', point, point + 1);
      if (row + 1 < rows) join('structural', point, point + columns);
      if (column + 2 < columns) join('bending', point, point + 2);
      if (row + 2 < rows) join('bending', point, point + 2 * columns);
      if (column + 1 === columns || row + 1 === rows) continue;
      join('shear', point, point + columns + 1);
      join('shear', point + 1, point + columns);
    }
  }
  const triangles = groupsOf(3, mesh.indices) as Triangle[];
  // Irregular triangles have a structural spring on every edge. An inner edge is in two of them.
  const edges = mesh.points
    ? []
    : triangles.flatMap(([a, b, c]) => [
        [a, b],
        [b, c],
        [c, a],
      ]);
  for (const [a, b] of new Map(edges.map((ends) => [ends.toSorted().join(), ends])).values())
    join('structural', a, b);
  const masses = massesOf(mesh.positions, triangles, fabric.density);
  return { positions: Float32Array.from(mesh.positions), masses, pins, springs, triangles, tetrahedra: [] };
}

/** The faces that only one tetrahedron has, wound outwards. */
function skinOf(tetrahedra: Tetrahedron[]): Triangle[] {
  const faces = new Map<string, Triangle>();
  for (const [a, b, c, d] of tetrahedra) {
    for (const face of groupsOf(3, [a, c, b, a, b, d, b, c, d, a, d, c]) as Triangle[]) {
      const key = face.toSorted().join();
      if (!faces.delete(key)) faces.set(key, face);
    }
  }
  return [...faces.values()];
}

/** As in Billow, a tetrahedron adds 15 μ V / Σ length² to each edge, where μ is a third of the stiffness. */
function solidBody({ mesh, solid }: WorkloadSolid): SceneBody {
  const tetrahedra = groupsOf(4, mesh.tetrahedra) as Tetrahedron[];
  const masses = new Float32Array(mesh.positions.length / 3);
  const springs = new Map<string, Spring>();
  for (const corners of tetrahedra) {
    const volume = signedVolume(mesh.positions, ...corners);
    for (const corner of corners) masses[corner] += (solid.density * volume) / 4;
    const edges = corners.flatMap((a) => corners.filter((b) => a < b).map((b): Spring['ends'] => [a, b]));
    const squares = edges.reduce((sum, ends) => sum + distance(mesh.positions, ...ends) ** 2, 0);
    for (const ends of edges) {
      const spring = springs.get(ends.join()) ?? { ends, family: 'structural', stiffness: 0 };
      spring.stiffness += (15 * (solid.stiffness / 3) * volume) / squares;
      springs.set(ends.join(), spring);
    }
  }
  const positions = Float32Array.from(mesh.positions);
  return {
    positions,
    masses,
    pins: [],
    springs: [...springs.values()],
    triangles: skinOf(tetrahedra),
    tetrahedra,
  };
}

export function sceneOf(workload: Workload): Scene {
  const { cloths = [], solids = [] } = workload;
  const bodies = [...cloths.map(clothBody), ...solids.map(solidBody)];
  return {
    workload,
    bodies,
    readGauges: workload.grain && placeGauges(workload.grain, bodies[0].positions, bodies[0].triangles),
    selfCollision: cloths.some((cloth) => cloth.selfCollision),
  };
}

/** The sum of a spring's ends' inverse masses, in 1/kg, for engines that take no stiffness in N/m. */
export function inverseEffectiveMass({ masses, pins }: SceneBody, { ends }: Spring): number {
  return ends.reduce((sum, end) => sum + (pins.includes(end) ? 0 : 1 / masses[end]), 0);
}
