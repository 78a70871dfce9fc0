/** Hands the kernels what a rope has when it stands for bones. */
import type { Strands } from '../../components/topology.js';
import { StrandJointRecord } from '../../kernels/generated/records.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

export const JOINT_FLOATS: number = StrandJointRecord.BYTES / 4;

export function setStrands(
  { heap }: State,
  { topology, record }: BodyState,
  strands: Strands | undefined,
): void {
  const kernel = record.strands;
  topology.strands = strands;
  kernel.jointCount = kernel.pairCount = 0;
  if (!strands) return;
  kernel.jointCount = strands.joints.length / JOINT_FLOATS;
  kernel.segmentCount = topology.mesh.sources.length;
  kernel.linkCount = strands.normals.length / 4 / (strands.colliders.length || 1);
  kernel.greatestRadius = strands.radii.reduce((a, b) => Math.max(a, b), 0);
  kernel.turns = heap.reserve(kernel.turns, 16 * kernel.jointCount, record.address);
  for (const name of ['joints', 'radii', 'sides', 'normals'] as const) {
    kernel[name] = heap.reserve(kernel[name], strands[name].byteLength + 4, record.address);
    heap.f32.set(strands[name], kernel[name] >>> 2);
  }
}
