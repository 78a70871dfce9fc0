/** Stores and checks what a body was made from: its mesh and its placement. */
import { BodyKind } from '../../components/enums.js';
import type { Quadruple } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import { MAX_SCALE, MIN_SCALE } from '../../components/topology.js';
import type { Placement, RestMesh } from '../../components/topology.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { checkLineMesh, checkSurfaceMesh, checkTetMesh } from '../geometry/check-mesh.js';
import { restMeshFor } from '../geometry/rest/shared.js';
import { requireValid } from './container.js';
import type { List, Lists } from './container.js';
import { checkRange, doublesOf, indicesOf, isUnit, listOf } from './lists.js';

export function originals({ topology: { mesh, placement } }: BodyState): [string, List][] {
  return [
    ['mesh.positions', mesh.vertices],
    ['mesh.cells', mesh.inputCells],
    ['mesh.uvs', mesh.uvs ?? new Float32Array(0)],
    ['mesh.columns', Uint32Array.of(mesh.columns)],
    ['placement.position', new Float64Array(placement.position)],
    ['placement.rotation', new Float64Array(placement.rotation)],
    ['placement.velocity', new Float64Array(placement.velocity)],
    ['placement.pins', placement.pins],
    ['placement.scales', placement.scales],
  ];
}

/** Cooks the mesh again, as the call that added the body did. */
export function readMesh(state: State, lists: Lists, kind: BodyKind): RestMesh {
  const positions = listOf(lists, 'mesh.positions', Float64Array);
  const cells = listOf(lists, 'mesh.cells', Uint32Array);
  if (kind === BodyKind.rope)
    return restMeshFor(state, checkLineMesh({ positions, segments: cells }, 'restore', 'mesh'), 'restore');
  if (kind === BodyKind.softBody)
    return restMeshFor(state, checkTetMesh({ positions, tetrahedra: cells }, 'restore', 'mesh'), 'restore');
  const uvs = listOf(lists, 'mesh.uvs', Float32Array);
  const [columns] = listOf(lists, 'mesh.columns', Uint32Array, 1);
  const points = columns > 0 ? [columns, positions.length / 3 / columns] : undefined;
  const mesh = { positions, indices: cells, uvs: uvs.length > 0 ? uvs : undefined, points };
  return restMeshFor(state, checkSurfaceMesh(mesh, 'restore', 'mesh'), 'restore');
}

export function readPlacement(lists: Lists, mesh: RestMesh): Placement {
  const rotation = doublesOf(lists, 'placement.rotation', 4);
  requireValid(isUnit(rotation, 0, 4), 'placement.rotation is not of unit length');
  const scales = listOf(lists, 'placement.scales', Float32Array);
  requireValid(
    [0, 2 * mesh.vertexOfParticle.length].includes(scales.length),
    'placement.scales does not fit the mesh',
  );
  return {
    position: [...doublesOf(lists, 'placement.position', 3, 1e9)] as Triple,
    rotation: [...rotation] as Quadruple,
    velocity: [...doublesOf(lists, 'placement.velocity', 3, 1e4)] as Triple,
    pins: indicesOf(lists, 'placement.pins', mesh.vertexOfParticle.length).slice(),
    scales: checkRange(scales, 'placement.scales', MIN_SCALE, MAX_SCALE).slice(),
  };
}
