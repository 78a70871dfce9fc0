/** Turns a game's own mesh into cloth or a soft body. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import * as v from 'valibot';
import { checkDef, meshError } from '../render/checks.js';
import { createMeshCloth, createMeshSoftBody, restShapeOf, type RestShape } from '../render/mesh-bodies.js';
import type { MeshSoftBodyDef } from '../render/types.js';
import type { Body } from '../types/body.js';
import { flag, parse } from '../validate.js';
import { bodyOf } from './bound-mesh.js';
import { checkMesh } from './checks.js';
import type { Context } from './context.js';
import { planGarment } from './garment.js';
import { meshView } from './mesh-view.js';
import { readMesh } from './read-mesh.js';
import { worldMatrixOf } from './transforms.js';
import type { MeshClothDef } from './types.js';

function readRestShape({ scene }: Context, mesh: Mesh, def: unknown, call: string): RestShape {
  checkMesh(mesh, scene, call);
  checkDef(def, call, ['mesh', 'position', 'rotation']);
  if (mesh.isAnInstance) {
    throw meshError(
      call,
      mesh,
      "is an instance, with no vertices of its own: pass mesh.sourceMesh.clone('name')",
    );
  }
  if (mesh.hasThinInstances) throw meshError(call, mesh, 'has thin instances: pass a clone without them');
  if (bodyOf(mesh)) throw meshError(call, mesh, 'already draws a body: remove() that one first');
  return restShapeOf(mesh, worldMatrixOf(mesh), () => readMesh(mesh, call), call);
}

export function addMeshCloth(context: Context, mesh: Mesh, def: MeshClothDef): Body {
  const rest = readRestShape(context, mesh, def, 'addCloth');
  const { twoSided, maxDistance, backstop, wearer, bone, ...settings } = def;
  parse(v.optional(flag), twoSided, 'addCloth', 'twoSided');
  const { pins } = def;
  const attachSkin = planGarment(
    context,
    mesh,
    rest.meshData,
    { maxDistance, backstop, wearer, bone },
    pins !== undefined,
  );
  const { body, buildLayout, doubleSided } = createMeshCloth(context.simulation, rest, { ...settings, pins });
  attachSkin?.(body);
  context.bindings.add({
    handle: body,
    node: mesh,
    sync: () => meshView(mesh, body, buildLayout, twoSided ?? !doubleSided),
  });
  return body;
}

export function addMeshSoftBody(context: Context, mesh: Mesh, def: MeshSoftBodyDef): Body {
  const rest = readRestShape(context, mesh, def, 'addSoftBody');
  const { body, buildLayout } = createMeshSoftBody(context.simulation, rest, def);
  context.bindings.add({ handle: body, node: mesh, sync: () => meshView(mesh, body, buildLayout, false) });
  return body;
}
