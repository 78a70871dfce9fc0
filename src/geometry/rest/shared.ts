/** Lets bodies that are made from the same mesh share one rest mesh. */
import { BodyKind } from '../../../components/enums.js';
import type { RestMesh } from '../../../components/topology.js';
import { BODIES } from '../../../systems/runtime/queries.js';
import type { State } from '../../../systems/runtime/state.js';
import type { SurfaceMesh, TetMesh } from '../../types/geometry.js';
import { restCloth, restSolid } from './index.js';

/** So many of the latest meshes are kept when their bodies are gone, if they have few enough springs in all. */
const RECENT_MESHES = 16;
const RECENT_SPRINGS = 500_000;

function sameNumbers(kept: ArrayLike<number> = [], given: ArrayLike<number> = []): boolean {
  if (kept.length !== given.length) return false;
  const rounded = kept instanceof Float32Array;
  for (let i = 0; i < kept.length; i++)
    if (!Object.is(kept[i], rounded ? Math.fround(given[i]) : given[i])) return false;
  return true;
}

/** It goes by the numbers, since a game may change its arrays between two calls, or make them anew for each. */
function isCookedFrom(rest: RestMesh, mesh: SurfaceMesh | TetMesh): boolean {
  if (!sameNumbers(rest.vertices, mesh.positions)) return false;
  if ('tetrahedra' in mesh)
    return rest.kind === BodyKind.softBody && sameNumbers(rest.inputCells, mesh.tetrahedra);
  return (
    rest.kind === BodyKind.cloth &&
    rest.inputColumns === mesh.points?.[0] &&
    sameNumbers(rest.inputCells, mesh.indices) &&
    sameNumbers(rest.uvs, mesh.uvs)
  );
}

/** The rest mesh of a checked mesh: one that the simulation has cooked already, or else a new one. */
export function restMeshFor(
  { entities, recentMeshes }: State,
  mesh: SurfaceMesh | TetMesh,
  call: string,
): RestMesh {
  const known = new Set(recentMeshes);
  for (const { topology } of entities.query(BODIES)) known.add(topology.mesh);
  const rest =
    [...known].find((candidate) => isCookedFrom(candidate, mesh)) ??
    ('tetrahedra' in mesh ? restSolid(mesh, call) : restCloth(mesh, call));

  let springs = 0;
  const latest = [...new Set([rest, ...recentMeshes])].slice(0, RECENT_MESHES);
  recentMeshes.length = 0;
  recentMeshes.push(...latest.filter((kept) => (springs += kept.springs.families.length) <= RECENT_SPRINGS));
  return rest;
}
