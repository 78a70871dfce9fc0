/** A cape on an anchor, with no renderer. It hangs in the plane z = 0 from y = 1.5, and its normals point to −z. */
import { onTestFinished } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import type { ClothDef, SimulationDef, SkinDef } from '../../src/index.js';

export const SIDE = 9;
export const mesh = grid({ origin: [-0.3, 1.5, 0], u: [0.6, 0, 0], v: [0, -0.8, 0], points: [SIDE, SIDE] });
export const rest = Float32Array.from(mesh.positions);
export const normals = rest.map((_, i) => (i % 3 === 2 ? -1 : 0));
export const COLLAR = Array.from({ length: SIDE }, (_, i) => i);

/** 0 at the collar and `hem` m at the hem. */
export const loosening =
  (hem: number) =>
  (_: unknown, vertex: number): number =>
    (hem * Math.floor(vertex / SIDE)) / (SIDE - 1);

export function rig(skin?: SkinDef, def: Partial<ClothDef> = {}, settings: SimulationDef = {}) {
  const simulation = createSimulation(settings);
  onTestFinished(() => simulation.dispose());
  const anchor = simulation.addAnchor();
  const body = simulation.addCloth({ mesh, ...def });
  if (skin) {
    body.setSkin({ anchor, ...skin });
    body.moveSkinTo(rest, normals);
  } else {
    body.pin(COLLAR, anchor);
  }
  function ticks(count: number, before?: (time: number) => void, after?: (time: number) => void) {
    for (let tick = 1; tick <= count; tick++) {
      before?.(tick / 60);
      simulation.step();
      after?.(tick / 60);
    }
  }
  return { simulation, anchor, body, ticks };
}

export const yaw = (angle: number) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)] as const;

/** Points turned about y and then shifted. */
export function placed(points: ArrayLike<number>, shift: readonly number[], angle = 0) {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  return Float64Array.from(points, (value, i) => {
    const turned = [cos * value + sin * points[i + 2], value, cos * value - sin * points[i - 2]][i % 3];
    return turned + shift[i % 3];
  });
}

/** The distance between each pair of corresponding points. */
export function gaps(a: ArrayLike<number>, b: ArrayLike<number>) {
  return Array.from({ length: Math.min(a.length, b.length) / 3 }, (_, p) =>
    Math.hypot(a[3 * p] - b[3 * p], a[3 * p + 1] - b[3 * p + 1], a[3 * p + 2] - b[3 * p + 2]),
  );
}

export const farthest = (a: ArrayLike<number>, b: ArrayLike<number>) => Math.max(...gaps(a, b));

/** The skin leaning backwards and forwards about the collar, and swaying at it. */
export const swayed = (time: number) =>
  rest.map((value, i) => (i % 3 === 2 ? Math.sin(7 * time) * (0.05 + 0.2 * (1.5 - rest[i - 1])) : value));
