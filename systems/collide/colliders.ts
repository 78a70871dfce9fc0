/** Writes a collider's record, which is what the kernels read, from its components. */
import { Shape } from '../../components/tables.js';
import type { ColliderRecord } from '../../kernels/generated/records.js';
import type { ColliderState, State, Triple } from '../state.js';

export function tripleAt(values: ArrayLike<number>, at: number): Triple {
  return [values[at], values[at + 1], values[at + 2]];
}

function writeTetrahedron(record: ColliderRecord, vertices: Float64Array, at: number): void {
  const corners = [0, 3, 6, 9].map((corner) => tripleAt(vertices, at + corner));
  for (const index of [0, 1, 2, 3] as const) {
    const [apex, a, b, c] = corners.map((_, k) => corners[(index + k) % 4]);
    const normal = [1, 2, 0].map((i) => {
      const j = (i + 1) % 3;
      return (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    });
    const along = (point: number[]): number => point.reduce((sum, part, k) => sum + part * normal[k], 0);
    const outward = Math.sign(along(a) - along(apex)) / Math.sqrt(along(normal));
    record[`setCorner${index}`](...apex);
    record[`setFace${index}`](
      normal[0] * outward,
      normal[1] * outward,
      normal[2] * outward,
      along(a) * outward,
    );
  }
}

export function writeCollider({ tables }: State, { record, slot }: ColliderState): void {
  const { Anchor, Collider, Transform } = tables;
  record.shape = Collider.shape[slot];
  record.radius = Collider.radius[slot];
  record.setLower(...tripleAt(Collider.lower, 3 * slot));
  record.setUpper(...tripleAt(Collider.upper, 3 * slot));
  if (record.shape === Shape.plane) record.setFace0(...tripleAt(Collider.normal, 3 * slot));
  if (record.shape === Shape.tetrahedron) writeTetrahedron(record, Collider.vertices, 12 * slot);

  const from = Anchor.previousRotation;
  const to = Transform.rotation;
  const at = 4 * slot;
  let alike = 0;
  for (let k = at; k < at + 4; k++) alike += from[k] * to[k];
  const sign = alike < 0 ? -1 : 1;
  record.setStartRotation(from[at], from[at + 1], from[at + 2], from[at + 3]);
  record.setEndRotation(sign * to[at], sign * to[at + 1], sign * to[at + 2], sign * to[at + 3]);
}
