/** Makes meshes for the bodies and colliders that a game made through the simulation. */
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { inputCellsOf, restPositionsOf, uvsOf } from '../body-source.js';
import { BillowError } from '../errors.js';
import type { Body } from '../types/body.js';
import type { Collider } from '../types/collider.js';
import { refusal } from '../validate.js';
import type { Link } from './bindings.js';
import { colliderView } from './collider-view.js';
import type { Context } from './context.js';
import { BodyView } from './drawing/body-view.js';
import { plainPlan } from './drawing/cloth-plan.js';
import { layOutCloth } from './drawing/cloth-skin.js';
import { layOutSolid } from './drawing/solid-skin.js';
import { frontOf } from './read-mesh.js';

function bodyView(mesh: Mesh, body: Body): Link {
  const front = frontOf(mesh);
  if (body.kind === 'softBody') {
    const rest = restPositionsOf(body);
    return new BodyView(mesh, body, () => layOutSolid(body, rest, front), false);
  }
  const plan = plainPlan(body, inputCellsOf(body), uvsOf(body), front);
  return new BodyView(mesh, body, () => layOutCloth(body, plan), true);
}

export function showThing({ scene, simulation, bindings }: Context, thing: Body | Collider): Mesh {
  if (thing?.alive === false) throw new BillowError('removed', 'show: thing has been removed');
  const body = simulation.bodies.find((known) => known === thing);
  const collider = simulation.colliders.find((known) => known === thing);
  if (!body && !collider)
    throw refusal('show', 'thing', "a body or collider of this scene's simulation", thing);

  const name = `billow ${body?.kind ?? 'collider'} ${thing.entity}`;
  const mesh = new Mesh(name, scene);
  const material = (mesh.material = new StandardMaterial(name, scene));
  material.specularColor.set(0.1, 0.1, 0.1);
  mesh.receiveShadows = true;
  mesh.onDisposeObservable.add(() => {
    if (material.getBindedMeshes().every((user) => user === mesh)) material.dispose();
  });
  const link = (): Link => (body ? bodyView(mesh, body) : colliderView(mesh, collider!));
  bindings.add({ handle: thing, node: mesh, ownsNode: true, link });
  return mesh;
}
