/** The tetrahedra and the embedding that are made from a render mesh. Soft bodies of one geometry, size and rotation share them. */
import type { Mat4 } from '../../../components/math/matrix.js';
import { sameNumbers } from '../../geometry/rest/shared.js';
import type { TetMesh } from '../../types/geometry.js';
import type { Simulation } from '../../types/simulation.js';
import type { MeshData } from '../layout/types.js';
import { Cage, type Embedding } from './cage.js';
import type { CageState } from './cage-state.js';
import type { EmbeddedSurface } from './embedded-surface.js';
import { windAlike } from './winding.js';

/** What is filled. `toRest` leads from the mesh's own space to that of the tetrahedra. */
interface Source {
  readonly meshData: MeshData;
  readonly toRest: Mat4;
  readonly cells: number | undefined;
}

export interface FilledMesh {
  readonly source: Source;
  readonly solid: TetMesh;
  readonly cage: Cage;
  readonly embedding: Embedding;
  /** The mesh with its triangles wound alike. */
  readonly drawn: MeshData;
  /** These are made when a body first needs them. */
  intact?: CageState;
  tearable?: EmbeddedSurface;
}

/** Each simulation keeps so many of its latest. */
const RECENT = 16;
const recent = new WeakMap<Simulation, FilledMesh[]>();

/** It goes by the numbers, since a game may edit a geometry between two calls. */
function isSame({ meshData: a, toRest, cells }: Source, { meshData: b, ...other }: Source): boolean {
  return (
    cells === other.cells &&
    a.front === b.front &&
    sameNumbers(toRest, other.toRest) &&
    sameNumbers(a.positions, b.positions) &&
    sameNumbers(a.indices, b.indices) &&
    sameNumbers(a.normals, b.normals) &&
    a.attributes.size === b.attributes.size &&
    [...a.attributes].every(([name, { data }]) => sameNumbers(data, b.attributes.get(name)?.data))
  );
}

function create(source: Source, solid: TetMesh): FilledMesh {
  const cage = new Cage(solid, source.toRest);
  const { meshData } = source;
  return { source, solid, cage, embedding: cage.embed(meshData.positions), drawn: windAlike(meshData) };
}

/** `fill` is called unless the simulation has lately filled the same. */
export function filledMeshFor(simulation: Simulation, source: Source, fill: () => TetMesh): FilledMesh {
  const known = recent.get(simulation) ?? [];
  const filled = known.find((candidate) => isSame(candidate.source, source)) ?? create(source, fill());
  recent.set(simulation, [...new Set([filled, ...known])].slice(0, RECENT));
  return filled;
}
