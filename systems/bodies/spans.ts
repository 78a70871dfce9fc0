/** Finds the springs that are left spanning a gap when cells are removed. */
import { Family } from '../../components/enums.js';

/** The corners that a cell at one end of a spring must share with one at the other, if no one cell has both ends. */
const SHARED = { [Family.structural]: Infinity, [Family.shear]: 2, [Family.bending]: 1 } as Record<
  number,
  number
>;

/** Returns the test of whether a spring between two particles still lies in the cells that are kept. */
export function springSupportTest(
  cells: Uint32Array,
  stride: number,
  kept: readonly boolean[],
  particleCount: number,
): (a: number, b: number, family: number) => boolean {
  const lostCell = new Uint8Array(particleCount);
  cells.forEach((particle, i) => (lostCell[particle] |= Number(!kept[Math.floor(i / stride)])));
  const stars: Uint32Array[][] = [];
  for (let at = 0, end = kept.includes(false) ? cells.length : 0; at < end; at += stride) {
    const corners = cells.subarray(at, at + stride);
    if (kept[at / stride]) for (const particle of corners) (stars[particle] ??= []).push(corners);
  }
  const shared = (near: Uint32Array, far: Uint32Array): number =>
    near.reduce((count, particle) => count + Number(far.includes(particle)), 0);
  return (a, b, family) =>
    !(lostCell[a] || lostCell[b]) ||
    (stars[a] ?? []).some(
      (near) => near.includes(b) || stars[b]?.some((far) => shared(near, far) >= SHARED[family]),
    );
}
