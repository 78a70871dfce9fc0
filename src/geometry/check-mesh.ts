/** Checks the meshes that come in from a game. */
import * as v from 'valibot';
import { BillowError } from '../errors.js';
import { checkLimit } from '../limits.js';
import type { LineMesh, SurfaceMesh, TetMesh } from '../types/geometry.js';
import { checkIndices, checkNumbers, fields, isList, list, parse, such } from '../validate.js';

export const gridPoints = such<readonly [number, number]>(
  'two integers, each at least 2',
  (value) =>
    isList(value) &&
    value.length === 2 &&
    Array.from(value).every((n) => Number.isInteger(n) && Number(n) >= 2),
);
const surfaceMesh = fields({
  positions: list,
  indices: list,
  uvs: v.optional(list),
  points: v.optional(gridPoints),
});
const lineMesh = fields({ positions: list, segments: v.optional(list) });
const tetMesh = fields({ positions: list, tetrahedra: list });

function checkGroups(values: ArrayLike<number>, size: number, call: string, field: string): void {
  if (values.length > 0 && values.length % size === 0) return;
  throw new BillowError(
    'invalid-mesh',
    `${call}: ${field} must hold groups of ${size}, got ${values.length} numbers`,
  );
}

function checkCells(
  positions: ArrayLike<number>,
  cells: ArrayLike<number>,
  field: string,
  stride: number,
  call: string,
  name: string,
): void {
  checkGroups(positions, 3, call, `${name}.positions`);
  checkGroups(cells, stride, call, field);
  checkLimit('particles', positions.length / 3, call, `${name}.positions`);
  checkLimit('cells', cells.length / stride, call, field);
  checkNumbers(positions, call, `${name}.positions`);
  checkIndices(cells, positions.length / 3, call, field);
}

export function checkSurfaceMesh(input: unknown, call: string, name: string): SurfaceMesh {
  const mesh = parse(surfaceMesh, input, call, name);
  checkCells(mesh.positions, mesh.indices, `${name}.indices`, 3, call, name);
  const vertices = mesh.positions.length / 3;
  if (mesh.uvs && mesh.uvs.length !== 2 * vertices) {
    throw new BillowError(
      'invalid-mesh',
      `${call}: ${name}.uvs must hold ${2 * vertices} numbers, got ${mesh.uvs.length}`,
    );
  }
  if (mesh.uvs) checkNumbers(mesh.uvs, call, `${name}.uvs`);
  if (mesh.points && mesh.points[0] * mesh.points[1] !== vertices) {
    throw new BillowError(
      'invalid-mesh',
      `${call}: ${name}.points must multiply to the ${vertices} vertices, got [${mesh.points.join(', ')}]`,
    );
  }
  return mesh;
}

export function checkTetMesh(input: unknown, call: string, name: string): TetMesh {
  const mesh = parse(tetMesh, input, call, name);
  checkCells(mesh.positions, mesh.tetrahedra, `${name}.tetrahedra`, 4, call, name);
  return mesh;
}

export function checkLineMesh(input: unknown, call: string, name: string): LineMesh {
  const mesh = parse(lineMesh, input, call, name);
  checkGroups(mesh.positions, 3, call, `${name}.positions`);
  checkLimit('particles', mesh.positions.length / 3, call, `${name}.positions`);
  checkNumbers(mesh.positions, call, `${name}.positions`);
  if (mesh.segments) checkCells(mesh.positions, mesh.segments, `${name}.segments`, 2, call, name);
  if (mesh.positions.length >= 6) return mesh;
  throw new BillowError('invalid-mesh', `${call}: ${name}.positions must hold at least 2 points, got 1`);
}
