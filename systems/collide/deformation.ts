/** Moves the vertices of mesh colliders towards their targets, as anchors move towards theirs. */
import type { Deformation } from '../../components/collider.js';
import { boundsOf } from '../../components/math/points.js';
import { activate, ticksToTarget } from '../prepare/kinematics/anchors.js';
import { ACTIVE_COLLIDERS } from '../runtime/queries.js';
import type { ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Gives a collider the box round these points. */
export function setBounds(
  { tables }: State,
  { slot }: ColliderState,
  points: ArrayLike<number>,
  count?: number,
): void {
  const box = boundsOf(points, count);
  tables.Collider.lower.set(box.slice(0, 3), 3 * slot);
  tables.Collider.upper.set(box.slice(3), 3 * slot);
}

/** With none, the mesh has its own shape again. */
export function setDeformation(
  state: State,
  collider: ColliderState,
  deformation: Deformation | undefined,
): void {
  if (!deformation && !collider.deformation) return;
  collider.deformation = deformation;
  if (deformation) setBounds(state, collider, deformation.vertices, (2 * deformation.vertices.length) / 9);
  else if (collider.mesh) {
    setBounds(state, collider, collider.mesh.positions);
    collider.cooked.mesh = undefined;
  }
}

/** `positions` has x, y, z of each of the mesh's vertices. */
export function setVertexTargets(state: State, collider: ColliderState, positions: ArrayLike<number>): void {
  const { length } = positions;
  if (!collider.deformation) {
    const vertices = new Float32Array(3 * length).map((_, i) => collider.mesh!.positions[i % length]);
    setDeformation(state, collider, { vertices });
  }
  collider.deformation!.vertices.set(positions, 2 * length);
  activate(state, collider);
}

/** Takes the vertices one step of so many to their targets. */
export function stepVertices(state: State, collider: ColliderState, steps: number): void {
  const { deformation } = collider;
  if (!deformation) return;
  const { vertices } = deformation;
  const length = vertices.length / 3;
  const left = 1 - 1 / steps;
  let moved = false;
  for (let i = 0; i < length; i++) {
    const from = (vertices[i] = vertices[length + i]);
    const target = vertices[2 * length + i];
    vertices[length + i] = target + (from - target) * left;
    moved ||= vertices[length + i] !== from;
  }
  if (moved) collider.revision++;
  else if (deformation.moved === false) return;
  setDeformation(state, collider, { vertices, moved });
}

export function deformMeshes(state: State, ticksLeft: number): void {
  for (const collider of state.entities.query(ACTIVE_COLLIDERS))
    if (collider.deformation) stepVertices(state, collider, ticksToTarget(state, collider, ticksLeft));
}

/** Passes the tick's motion to the cooked shape, unless that has it already. While bodies settle there is none. */
export function fitDeformation(
  { heap, kernels, scheduling }: State,
  { deformation, record }: ColliderState,
  recooked: boolean,
): void {
  if (!deformation || (deformation.fitted && !recooked && !scheduling.settling)) return;
  deformation.fitted = !scheduling.settling;
  const { vertices } = deformation;
  const from = heap.allocate(vertices.byteLength, record.address);
  const to = from + vertices.byteLength / 3;
  heap.f32.set(vertices, from >>> 2);
  kernels.deformMesh(record.address, scheduling.settling ? to : from, to);
  heap.free(from);
}
