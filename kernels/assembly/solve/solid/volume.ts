/**
 * Holds the volume of each whole piece, with the part of the bulk modulus that is too stiff for the cells. It is one XPBD
 * constraint, whose gradient Nᵢ is the sum of the cross products of a particle's surface triangles.
 */
import { TAUT_STRETCH_SQUARED, VOLUME_FORESIGHT, VOLUME_RELEASE_RATE } from '../../../tolerances/solids';
import { BodyRecord } from '../../layout/body';
import { HISTORY_ROWS } from '../../layout/solid';
import { addAt, addProduct, clamp, cross, mul, splat, sub, sum, zero } from '../../math/vector';
import { List, skip } from '../../memory';

/**
 * For each piece: the size that the last substep's solve left it, or 0, and an offset of its rest size. A piece that
 * a tear has made need not have its rest volume, so it starts with no pressure, and the offset shrinks slowly.
 */
// @inline
export function volumeHistory(body: BodyRecord): List<f32> {
  return skip(body.solid.history, 4 * HISTORY_ROWS * body.solid.batchCount);
}

/** `grown` is the substep's rest volume over the tick's. */
export function holdVolumes(body: BodyRecord, grown: f32): void {
  const solid = body.solid;
  const volumes = solid.volumes;
  const gradients = solid.gradients;
  const previous = body.particles.previous;
  const position = body.particles.position;
  const inverseMass = body.particles.inverseMass;
  const triangles = body.surface.triangles;
  const vertices = body.contact.vertices;
  const vertexCount = body.contact.vertexCount;
  const piece = body.topology.piece;
  for (let corner: u32 = 0, end: u32 = 3 * body.surface.triangleCount; corner < end; corner += 3) {
    const a = triangles[corner];
    const b = triangles[corner + 1];
    const c = triangles[corner + 2];
    const origin = previous[a];
    const normal = cross(sub(previous[b], origin), sub(previous[c], origin));
    addAt(gradients.addressOf(a), normal);
    addAt(gradients.addressOf(b), normal);
    addAt(gradients.addressOf(c), normal);
  }
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) {
    const volume = volumes[i];
    volume.origin = previous[volume.particle];
    volume.size = volume.change = volume.mobility = zero();
  }
  for (let i: u32 = 0; i < vertexCount;) {
    // The sums stay in registers while the piece is the same.
    const current = piece[vertices[i]];
    const volume = volumes[current];
    const origin = volume.origin;
    let size = volume.size;
    let change = volume.change;
    let mobility = volume.mobility;
    for (let p = vertices[i]; piece[p] === current; p = vertices[i]) {
      const gradient = gradients[p];
      const move = mul(gradient, v128.load32_splat(inverseMass.addressOf(p)));
      size = addProduct(size, gradient, sub(previous[p], origin));
      change = addProduct(change, gradient, sub(position[p], previous[p]));
      mobility = addProduct(mobility, gradient, move);
      gradients[p] = move;
      if (++i === vertexCount) break;
    }
    volume.size = size;
    volume.change = change;
    volume.mobility = mobility;
  }
  const most = solid.maxPressure * min<f32>(1, TAUT_STRETCH_SQUARED / solid.stretch);
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) {
    const volume = volumes[i];
    const size = sum(volume.size) / 3;
    const predicted = size + sum(volume.change);
    const past = skip(volumeHistory(body), 2 * i);
    const restSize = grown * volume.restSize;
    const restarts = !(past[0] > 0);
    const offset = restarts ? size - restSize : past[1];
    const released = VOLUME_RELEASE_RATE * body.params.step * max(restSize, offset + offset);
    past[1] = offset - clamp(offset, -released, released);
    // Contact undoes some of the solve in each substep. Unforeseen, that would soften a body that lies on something.
    const foreseen: f32 = restarts ? 0 : VOLUME_FORESIGHT * (size - past[0]);
    const mobility = sum(volume.mobility);
    const error = predicted + foreseen - restSize - past[1];
    // `clamp` would turn a NaN into the greatest pressure, and the body would hit what lies on it before its fault is found.
    volume.pressure = max(-most, min(error / (mobility + volume.compliance), most));
    past[0] = predicted - mobility * volume.pressure;
  }
  for (let i: u32 = 0; i < vertexCount; i++) {
    const p = vertices[i];
    position[p] = sub(position[p], mul(gradients[p], splat(volumes[piece[p]].pressure)));
    gradients[p] = zero();
  }
}
