/** Lets bodies that are made from the same mesh share one rest mesh. */
import { BodyKind } from '../../../components/enums.js';
import { sameBits } from '../../../components/math/points.js';
import type { RestMesh } from '../../../components/topology.js';
import { BODIES } from '../../../systems/runtime/queries.js';
import type { State } from '../../../systems/runtime/state.js';
import type { LineMesh, SurfaceMesh, TetMesh } from '../../types/geometry.js';
import { restCloth, restRope, restSolid, segmentsOf } from './index.js';

type Mesh = LineMesh | SurfaceMesh | TetMesh;

/** So many of the latest meshes are kept when their bodies are gone, if they have few enough springs in all. */
const RECENT_MESHES = 16;
const RECENT_SPRINGS = 500_000;

export function sameNumbers(kept: ArrayLike<number> = [], given: ArrayLike<number> = []): boolean {
  if (kept.length !== given.length) return false;
  if (ArrayBuffer.isView(kept) && kept.constructor === given.constructor)
    return sameBits(kept, given as unknown as ArrayBufferView);
  const rounded = kept instanceof Float32Array;
  for (let i = 0; i < kept.length; i++)
    if (!Object.is(kept[i], rounded ? Math.fround(given[i]) : given[i])) return false;
  return true;
}

/** It goes by the numbers, since a game may change its arrays between two calls, or make them anew for each. */
function isCookedFrom(rest: RestMesh, mesh: Mesh): boolean {
  if (!sameNumbers(rest.vertices, mesh.positions)) return false;
  if ('tetrahedra' in mesh)
    return rest.kind === BodyKind.softBody && sameNumbers(rest.inputCells, mesh.tetrahedra);
  if (!('indices' in mesh))
    return rest.kind === BodyKind.rope && sameNumbers(rest.inputCells, segmentsOf(mesh));
  return (
    rest.kind === BodyKind.cloth &&
    rest.inputColumns === mesh.points?.[0] &&
    sameNumbers(rest.inputCells, mesh.indices) &&
    sameNumbers(rest.uvs, mesh.uvs)
  );
}

function cook(mesh: Mesh, call: string): RestMesh {
  if ('tetrahedra' in mesh) return restSolid(mesh, call);
  return 'indices' in mesh ? restCloth(mesh, call) : restRope(mesh, call);
}

/** The rest mesh of a checked mesh: one that the simulation has cooked already, or else a new one. */
export function restMeshFor({ entities, recentMeshes }: State, mesh: Mesh, call: string): RestMesh {
  const known = new Set(recentMeshes);
  for (const { topology } of entities.query(BODIES)) known.add(topology.mesh);
  const rest = [...known].find((candidate) => isCookedFrom(candidate, mesh)) ?? cook(mesh, call);

  let springs = 0;
  const latest = [...new Set([rest, ...recentMeshes])].slice(0, RECENT_MESHES);
  recentMeshes.length = 0;
  recentMeshes.push(...latest.filter((kept) => (springs += kept.springs.families.length) <= RECENT_SPRINGS));
  return rest;
}
