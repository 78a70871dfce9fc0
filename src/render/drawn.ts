/** Reads what a body draws straight into a mesh's own space. */
import { determinant, IDENTITY, type Mat4 } from '../../components/math/matrix.js';
import type { Triple } from '../../components/math/vector.js';
import { draw } from '../../systems/render-sync/draw.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import type { BodyHandle } from '../handles/body.js';
import { inside } from '../handles/handle.js';
import type { Body } from '../types/body.js';

/** The floats of the map that `packMapped` takes, and of the box that it writes after it. */
const [MAP, BOX] = [16, 8];

/** Draws the body if it has to, and returns the index in the heap of a map of zeros, with room for the result after it. */
function begin(body: Body): [State, BodyState, number] {
  const [state, found] = (body as BodyHandle)[inside]('drawnPositions');
  if (found.drawing.dirty) draw(state, found);
  const { packing } = state.scratch;
  packing.resize(MAP + BOX + 3 * found.topology.particleCount + 1);
  const map = packing.address >>> 2;
  state.heap.f32.fill(0, map, map + MAP);
  return [state, found, map];
}

function pack(
  state: State,
  { record }: BodyState,
  vectors: number,
  map: number,
  asUnits: boolean,
): Float32Array {
  const out = map + MAP + BOX;
  state.kernels.packMapped(record.address, vectors, 4 * out, 4 * map, +asUnits);
  return state.heap.f32.subarray(out, out + 3 * record.particles.count);
}

/** Writes x, y, z of each particle to `out`, and the box round them to `box`: the least x, y, z, then the greatest. */
export function drawnPositionsIn(body: Body, toLocal: Mat4, out: Float32Array, box: number[]): void {
  const [state, found, map] = begin(body);
  const { f32 } = state.heap;
  const { originX, originY, originZ } = found.record.particles;
  for (let k = 0; k < 3; k++) {
    for (let axis = 0; axis < 12; axis += 4) f32[map + axis + k] = toLocal[axis + k];
    f32[map + 12 + k] =
      originX * toLocal[k] + originY * toLocal[4 + k] + originZ * toLocal[8 + k] + toLocal[12 + k];
  }
  out.set(pack(state, found, found.record.render.positions, map, false));
  for (let k = 0; k < 6; k++) box[k] = f32[map + MAP + k + +(k > 2)];
}

/** Writes the drawn positions from an origin near the body, and returns that origin. Far out, their sum is no float. */
export function drawnOffsets(body: Body, out: Float32Array): Triple {
  const { originX, originY, originZ } = begin(body)[1].record.particles;
  const toOrigin = Array.from(IDENTITY);
  toOrigin.splice(12, 3, -originX, -originY, -originZ);
  drawnPositionsIn(body, toOrigin, out, []);
  return [originX, originY, originZ];
}

/** Each particle's unit normal, reversed if the mesh is mirrored. It is a view, good until the simulation is next used. */
export function drawnNormalsIn(body: Body, toWorld: Mat4): Float32Array {
  const [state, found, map] = begin(body);
  const mirror = determinant(toWorld) < 0 ? -1 : 1;
  // A normal goes to the world by the inverse transpose, so it comes back by the transpose.
  for (let k = 0; k < 3; k++)
    for (let axis = 0; axis < 3; axis++) state.heap.f32[map + 4 * axis + k] = mirror * toWorld[4 * k + axis];
  return pack(state, found, found.record.render.normals, map, true);
}
