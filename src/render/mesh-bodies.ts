/** Creates cloth or a soft body from a render mesh's data, with the layout that draws it. */
import * as v from 'valibot';
import { determinant, translationOf, withoutTranslation, type Mat4 } from '../../components/math/matrix.js';
import { transformPoints } from '../../components/math/points.js';
import type { Triple } from '../../components/math/vector.js';
import { BillowError } from '../errors.js';
import { tetrahedralize } from '../geometry/tetrahedralize.js';
import type { Body } from '../types/body.js';
import type { SurfaceMesh, TetMesh } from '../types/geometry.js';
import type { Simulation } from '../types/simulation.js';
import { describe, flag, parse } from '../validate.js';
import { meshError, type Named } from './checks.js';
import { embeddedLayout } from './embedding/embedded-layout.js';
import { filledMeshFor, type FilledMesh } from './embedding/filled-mesh.js';
import { layOutCloth } from './layout/cloth-layout.js';
import { meshClothMapping } from './layout/cloth-mapping.js';
import type { LayoutBuilder } from './layout/types.js';
import { cageSelector, clothSelector, overridePinning } from './pins.js';
import { clothScales, resampledScales } from './scales.js';
import type { MeshClothOptions, MeshSoftBodyOptions } from './types.js';
import type { Whole } from './whole/read-whole.js';

export interface RestShape extends Whole {
  /** A mesh, or the node above `parts`. */
  mesh: Named;
  /** Rotated and scaled as in the world, but not translated, which keeps distant meshes precise. */
  surface: SurfaceMesh;
  /** From the mesh's local space to that of `surface`. */
  toRest: Mat4;
  position: Triple;
}

export interface MeshBody {
  body: Body;
  buildLayout: LayoutBuilder;
}

/** `read` is called only once the world matrix has passed its check. */
export function restShapeOf(mesh: Named, world: Mat4, read: () => Whole, call: string): RestShape {
  if (!(Math.abs(determinant(world)) > 0)) {
    throw meshError(call, mesh, 'has a scaling of 0 or NaN, on itself or a parent: use 1 along a flat side');
  }
  const [position, toRest] = [translationOf(world), withoutTranslation(world)];
  const whole = read();
  const { meshData } = whole;
  const positions = transformPoints(meshData.positions, toRest, new Float64Array(meshData.positions.length));
  return { ...whole, mesh, surface: { positions, indices: meshData.indices }, toRest, position };
}

/** `doubleSided` tells whether the mesh has triangles of its own for its back. */
export function createMeshCloth(
  simulation: Simulation,
  rest: RestShape,
  { pins, ...settings }: MeshClothOptions,
): MeshBody & { doubleSided: boolean } {
  const { meshData, surface, position } = rest;
  const select = clothSelector(rest);
  const body = simulation.addCloth({
    ...settings,
    ...clothScales(settings, rest),
    mesh: { ...surface, uvs: meshData.attributes.get('uv')?.data },
    position,
    pins: pins === undefined ? undefined : select(pins, 'addCloth', 'pins'),
  });
  overridePinning(body, select);
  const mapping = meshClothMapping(body, meshData);
  return { body, buildLayout: () => layOutCloth(body, mapping), doubleSided: mapping.doubleSided };
}

/** Fills the surface, and rewrites any error to name the game's call and mesh. */
function fill(mesh: Named, surface: SurfaceMesh, cells: number | undefined): TetMesh {
  try {
    return tetrahedralize(surface, { cells });
  } catch (error) {
    if (!(error instanceof BillowError)) throw error;
    const problem = error.message
      .replace(/^tetrahedralize: /, '')
      .replace(/^surface/, () => `mesh ${describe(mesh.name)}`);
    throw new BillowError(error.code, `addSoftBody: ${problem}`);
  }
}

export function fillMesh(simulation: Simulation, rest: RestShape, cells: number | undefined): FilledMesh {
  const { mesh, meshData, surface, toRest } = rest;
  return filledMeshFor(simulation, { meshData, toRest, cells }, () => fill(mesh, surface, cells));
}

export function createMeshSoftBody(
  simulation: Simulation,
  rest: RestShape,
  filled: FilledMesh,
  def: MeshSoftBodyOptions,
): MeshBody {
  const { position } = rest;
  const { subdivide, pins, ...settings } = def;
  parse(v.optional(flag), subdivide, 'addSoftBody', 'subdivide');
  const { solid, cage, embedding } = filled;
  const select = cageSelector(rest, cage, embedding);
  const body = simulation.addSoftBody({
    ...settings,
    ...resampledScales(settings, rest, cage.rest, 'addSoftBody'),
    mesh: solid,
    position,
    pins: pins === undefined ? undefined : select(pins, 'addSoftBody', 'pins'),
  });
  overridePinning(body, select);
  return { body, buildLayout: embeddedLayout(body, filled, subdivide ?? Boolean(def.tearing)) };
}
