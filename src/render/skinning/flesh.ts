/** Reads the skin weights of a character's meshes, even of those that are cloth and have given their geometry up. */
import { transformPoints } from '../../../components/math/points.js';
import { bodyOf } from '../bound-mesh.js';
import type { Named } from '../checks.js';
import { proxies } from '../proxy/proxies.js';
import type { Renderer } from '../renderer.js';
import type { Donor } from './transfer.js';
import { INFLUENCES, type SkinWeights } from './weights.js';

const kept = new WeakMap<Named, SkinWeights | undefined>();

/** Call it before a body takes the mesh over. */
export function keepSkin(renderer: Renderer, mesh: Named): void {
  kept.set(mesh, renderer.isSkinned(mesh) ? renderer.skinWeights(mesh) : undefined);
}

export function hasWeights(renderer: Renderer, mesh: Named): boolean {
  return bodyOf(mesh) ? kept.get(mesh) !== undefined : renderer.isSkinned(mesh);
}

export function weightsOf(renderer: Renderer, mesh: Named): SkinWeights {
  return bodyOf(mesh) ? kept.get(mesh)! : renderer.skinWeights(mesh);
}

/** The skinned meshes at and under a node, largest first. */
export function skinnedMeshesOf(renderer: Renderer, node: Named): Named[] {
  return [node, ...renderer.meshesUnder(node).filter((mesh) => !proxies.has(mesh))]
    .filter((mesh) => hasWeights(renderer, mesh))
    .sort((a, b) => renderer.vertexCount(b) - renderer.vertexCount(a));
}

/** A mesh's weights, and its vertices in the world. Those that it does not draw are at NaN, and have no weights. */
export function fleshOf(renderer: Renderer, mesh: Named): Donor {
  const { joints, weights: all } = weightsOf(renderer, mesh);
  const count = joints.length / INFLUENCES;
  const posed = renderer.posedPositions(mesh).subarray(0, 3 * count);
  const positions = transformPoints(posed, renderer.worldMatrix(mesh), new Float64Array(3 * count));
  const [weights, isDrawn] = [all.slice(), new Uint8Array(count)];
  for (const vertex of renderer.drawnIndices(mesh)) isDrawn[vertex] = 1;
  for (let vertex = 0; vertex < count; vertex++) {
    if (isDrawn[vertex]) continue;
    positions.fill(NaN, 3 * vertex, 3 * (vertex + 1));
    weights.fill(0, INFLUENCES * vertex, INFLUENCES * (vertex + 1));
  }
  return { joints, weights, positions };
}
