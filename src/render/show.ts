/** Makes meshes for the bodies and colliders that a game made through the simulation. */
import { inputCellsOf, uvsOf } from '../body-source.js';
import { BillowError } from '../errors.js';
import type { Body } from '../types/body.js';
import type { Collider } from '../types/collider.js';
import { refusal } from '../validate.js';
import type { NodeSync } from './bindings.js';
import type { Named } from './checks.js';
import { colliderView } from './collider-view.js';
import type { Context } from './context.js';
import { layOutCloth } from './layout/cloth-layout.js';
import { defaultClothMapping } from './layout/cloth-mapping.js';
import { layOutRope } from './layout/rope-layout.js';
import { layOutSolid } from './layout/solid-layout.js';
import { meshView } from './mesh-view.js';
import type { Renderer } from './renderer.js';

function bodyView(renderer: Renderer, mesh: Named, body: Body): NodeSync {
  const front = renderer.frontOf(mesh);
  if (body.kind === 'rope') {
    const firstNormals: number[] = [];
    return meshView(renderer, mesh, body, () => layOutRope(body, front, firstNormals), { owned: true });
  }
  if (body.kind === 'softBody')
    return meshView(renderer, mesh, body, () => layOutSolid(body, front), { owned: true });
  const mapping = defaultClothMapping(body, inputCellsOf(body), uvsOf(body), front);
  return meshView(renderer, mesh, body, () => layOutCloth(body, mapping), { owned: true, twoSided: true });
}

export function showHandle({ renderer, simulation, bindings }: Context, handle: Body | Collider): Named {
  if (handle?.alive === false) throw new BillowError('removed', 'show: thing has been removed');
  const body = simulation.bodies.find((known) => known === handle);
  const collider = simulation.colliders.find((known) => known === handle);
  if (!body && !collider)
    throw refusal('show', 'thing', "a body or collider of this scene's simulation", handle);

  const mesh = renderer.createMesh(`billow ${body?.kind ?? 'collider'} ${handle.entity}`);
  const sync = (): NodeSync =>
    body ? bodyView(renderer, mesh, body) : colliderView(renderer, mesh, collider!);
  bindings.add({ handle: handle, node: mesh, ownsNode: true, sync });
  return mesh;
}
