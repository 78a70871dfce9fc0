/** Grabs a body: pins a patch of its unpinned particles to a new anchor. */
import { minus, norm, type Triple } from '../../components/math/vector.js';
import { markDragged } from '../body-source.js';
import type { Body } from '../types/body.js';
import type { Anchor } from '../types/collider.js';
import type { Simulation } from '../types/simulation.js';
import { squaredDistance } from '../../components/math/points.js';
import { tripleOf } from './pose.js';

/** The patch's radius, as a fraction of the body's diagonal. Holding one particle would tear out a tiny piece. */
const PATCH = 0.04;

/** The particles near `seed` that are connected to it, so that another layer of cloth nearby is not grabbed. */
function patchAround(body: Body, seed: number): number[] {
  const positions = body.drawnPositions();
  const corners = body.kind === 'cloth' ? 3 : 4;
  // A rope has no tetrahedra, and so is held by one particle.
  const cells = corners === 3 ? body.triangles() : body.tetrahedra();
  const { min, max } = body.drawnBounds();
  const radius = PATCH * norm(minus(tripleOf(max), tripleOf(min)));
  const near = (particle: number): boolean =>
    squaredDistance(positions, particle, positions, seed) <= radius * radius;

  const neighbours = new Map<number, number[]>();
  cells.forEach((particle, i) => {
    if (!near(particle)) return;
    const first = i - (i % corners);
    neighbours.set(particle, [
      ...(neighbours.get(particle) ?? []),
      ...cells.subarray(first, first + corners),
    ]);
  });
  const patch = new Set([seed]);
  for (const particle of patch)
    for (const other of neighbours.get(particle) ?? []) if (near(other)) patch.add(other);
  // On a coarse body the radius reaches no neighbour.
  return [...new Set([...patch, ...(neighbours.get(seed) ?? [])])];
}

/** Returns the anchor, whose removal releases the body; or nothing if every particle near the seed is pinned already. */
export function grab(simulation: Simulation, body: Body, seed: number, point: Triple): Anchor | undefined {
  const pinned = new Set(body.pinned());
  const particles = patchAround(body, seed).filter((particle) => !pinned.has(particle));
  if (particles.length === 0) return undefined;
  const anchor = simulation.addAnchor({ position: point });
  markDragged(anchor);
  body.pin({ particles }, anchor);
  return anchor;
}
