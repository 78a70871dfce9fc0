/** Reads what a body draws straight into a mesh's own space. */
import { determinant, IDENTITY, type Mat4 } from '../../components/math/matrix.js';
import type { Triple } from '../../components/math/vector.js';
import { catchUp } from '../../systems/prepare/kinematics/faded.js';
import { draw } from '../../systems/render-sync/draw.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import type { BodyHandle } from '../handles/body.js';
import { inside } from '../handles/handle.js';
import type { Body } from '../types/body.js';

/** The floats of the map that `packMapped` takes, and of the box that it writes after it. */
const [MAP, BOX] = [16, 8];

/** For each vertex of a mesh, twice its particle, plus 1 if its normal is the reverse of that particle's. */
export type VertexOrder = Uint32Array;

function drawn(body: Body): [State, BodyState] {
  const [state, found] = (body as BodyHandle)[inside]('drawnPositions');
  catchUp(state, found);
  if (found.drawing.dirty) draw(state, found);
  return [state, found];
}

/** A number that changes whenever what the body draws may have. */
export const drawingsOf = (body: Body): number => drawn(body)[1].drawing.count;

/** The heap's scratch block, laid out for packing `count` vectors. All are indices of floats. */
interface Packing {
  state: State;
  record: BodyState['record'];
  count: number;
  map: number;
  /** For the caller's own use. */
  room: number;
  out: number;
  /** The address of a `VertexOrder`, or 0. */
  order: number;
}

/** Draws the body if it has to. */
export function begin(body: Body, count: number, room: number, order?: VertexOrder): Packing {
  const [state, { record }] = drawn(body);
  const { packing } = state.scratch;
  packing.resize(MAP + BOX + room + 3 * count + 1);
  const map = packing.address >>> 2;
  const first = map + MAP + BOX;
  if (order) state.heap.u32.set(order, first);
  return { state, record, count, map, room: first, out: first + room, order: order ? 4 * first : 0 };
}

function pack(
  { state, record, count, map, out, order }: Packing,
  vectors: number,
  asUnits: boolean,
): Float32Array {
  state.kernels.packMapped(record.address, vectors, 4 * out, 4 * map, +asUnits, order, count);
  return state.heap.f32.subarray(out, out + 3 * count);
}

/** Returns a view of x, y, z of each point at this address. `box` gets the least x, y, z, then the greatest. */
export function packPositions(packing: Packing, points: number, toLocal: Mat4, box: number[]): Float32Array {
  const { map } = packing;
  const f32 = packing.state.heap.f32.fill(0, map, map + MAP);
  const { originX, originY, originZ } = packing.record.particles;
  for (let k = 0; k < 3; k++) {
    for (let axis = 0; axis < 12; axis += 4) f32[map + axis + k] = toLocal[axis + k];
    f32[map + 12 + k] =
      originX * toLocal[k] + originY * toLocal[4 + k] + originZ * toLocal[8 + k] + toLocal[12 + k];
  }
  const packed = pack(packing, points, false);
  for (let k = 0; k < 6; k++) box[k] = f32[map + MAP + k + +(k > 2)];
  return packed;
}

/** The same for normals, which are multiplied by `sign` and get unit length. */
export function packNormals(packing: Packing, normals: number, toWorld: Mat4, sign: number): Float32Array {
  const { map } = packing;
  const f32 = packing.state.heap.f32.fill(0, map, map + MAP);
  // A normal goes to the world by the inverse transpose, so it comes back by the transpose.
  for (let k = 0; k < 3; k++)
    for (let axis = 0; axis < 3; axis++) f32[map + 4 * axis + k] = sign * toWorld[4 * k + axis];
  return pack(packing, normals, true);
}

/** Writes x, y, z of each particle or vertex to `out`, and the box round them to `box`. */
export function drawnPositionsIn(
  body: Body,
  toLocal: Mat4,
  out: Float32Array,
  box: number[],
  order?: VertexOrder,
): void {
  const packing = begin(body, order?.length ?? body.particleCount, order?.length ?? 0, order);
  out.set(packPositions(packing, packing.record.render.positions, toLocal, box));
}

/** Writes the drawn positions from an origin near the body, and returns that origin. Far out, their sum is no float. */
export function drawnOffsets(body: Body, out: Float32Array): Triple {
  const { originX, originY, originZ } = drawn(body)[1].record.particles;
  const toOrigin = Array.from(IDENTITY);
  toOrigin.splice(12, 3, -originX, -originY, -originZ);
  drawnPositionsIn(body, toOrigin, out, []);
  return [originX, originY, originZ];
}

/** Each vertex's unit normal, reversed if the mesh is mirrored. It is a view, good until the simulation is next used. */
export function drawnNormalsIn(body: Body, toWorld: Mat4, order: VertexOrder): Float32Array {
  const packing = begin(body, order.length, order.length, order);
  return packNormals(packing, packing.record.render.normals, toWorld, Math.sign(determinant(toWorld)));
}
