/** Makes meshes for the bodies and colliders that a game made through the simulation. */
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { inputCellsOf, restPositionsOf, uvsOf } from '../body-source.js';
import { BillowError } from '../errors.js';
import type { Body } from '../types/body.js';
import type { Collider } from '../types/collider.js';
import { refusal } from '../validate.js';
import type { NodeSync } from '../render/bindings.js';
import { colliderView } from './collider-view.js';
import type { Context } from './context.js';
import { meshView } from './mesh-view.js';
import { defaultClothMapping } from '../render/layout/cloth-mapping.js';
import { layOutCloth } from '../render/layout/cloth-layout.js';
import { layOutRope } from '../render/layout/rope-layout.js';
import { layOutSolid } from '../render/layout/solid-layout.js';
import { frontOf } from './read-mesh.js';

function bodyView(mesh: Mesh, body: Body): NodeSync {
  const front = frontOf(mesh);
  if (body.kind === 'rope') return meshView(mesh, body, () => layOutRope(body, front), false);
  if (body.kind === 'softBody') {
    const rest = restPositionsOf(body);
    return meshView(mesh, body, () => layOutSolid(body, rest, front), false);
  }
  const mapping = defaultClothMapping(body, inputCellsOf(body), uvsOf(body), front);
  return meshView(mesh, body, () => layOutCloth(body, mapping), true);
}

export function showHandle({ scene, simulation, bindings }: Context, handle: Body | Collider): Mesh {
  if (handle?.alive === false) throw new BillowError('removed', 'show: thing has been removed');
  const body = simulation.bodies.find((known) => known === handle);
  const collider = simulation.colliders.find((known) => known === handle);
  if (!body && !collider)
    throw refusal('show', 'thing', "a body or collider of this scene's simulation", handle);

  const name = `billow ${body?.kind ?? 'collider'} ${handle.entity}`;
  const mesh = new Mesh(name, scene);
  const material = (mesh.material = new StandardMaterial(name, scene));
  material.specularColor.set(0.1, 0.1, 0.1);
  mesh.receiveShadows = true;
  mesh.onDisposeObservable.add(() => {
    if (material.getBindedMeshes().every((user) => user === mesh)) material.dispose();
  });
  const sync = (): NodeSync => (body ? bodyView(mesh, body) : colliderView(mesh, collider!));
  bindings.add({ handle: handle, node: mesh, ownsNode: true, sync });
  return mesh;
}
