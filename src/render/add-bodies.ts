/** Turns a game's own mesh into cloth or a soft body. */
import * as v from 'valibot';
import type { Body } from '../types/body.js';
import { flag, parse } from '../validate.js';
import { followTeleports } from './body-teleport.js';
import { bodyOf } from './bound-mesh.js';
import { checkDef, meshError, type Named } from './checks.js';
import type { Context } from './context.js';
import { addLevelOfDetail, readLod } from './lod.js';
import { createMeshCloth, createMeshSoftBody, restShapeOf, type RestShape } from './mesh-bodies.js';
import { meshView } from './mesh-view.js';
import { planGarment } from './skinning/plan.js';
import type { MeshClothDefOf, MeshSoftBodyDef, SceneObjects } from './types.js';

function readRestShape({ renderer }: Context, mesh: Named, def: unknown, call: string): RestShape {
  renderer.checkMesh(mesh, call);
  checkDef(def, call, ['mesh', 'position', 'rotation']);
  renderer.checkDeformable(mesh, call);
  if (bodyOf(mesh)) throw meshError(call, mesh, 'already draws a body: remove() that one first');
  return restShapeOf(mesh, renderer.worldMatrix(mesh), () => renderer.readMesh(mesh, call), call);
}

export function addMeshCloth(context: Context, mesh: Named, def: MeshClothDefOf<SceneObjects>): Body {
  const rest = readRestShape(context, mesh, def, 'addCloth');
  const { twoSided, maxDistance, backstop, wearer, bone, lod: givenLod, ...settings } = def;
  const lod = readLod(givenLod, 'addCloth');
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
  if (lod) addLevelOfDetail(context, mesh, body, lod);
  attachSkin?.(body);
  context.bindings.add({
    handle: body,
    node: mesh,
    sync: () => meshView(context.renderer, mesh, body, buildLayout, { twoSided: twoSided ?? !doubleSided }),
  });
  followTeleports(context, mesh, body);
  return body;
}

export function addMeshSoftBody(context: Context, mesh: Named, def: MeshSoftBodyDef): Body {
  const rest = readRestShape(context, mesh, def, 'addSoftBody');
  const { body, buildLayout } = createMeshSoftBody(context.simulation, rest, def);
  context.bindings.add({
    handle: body,
    node: mesh,
    sync: () => meshView(context.renderer, mesh, body, buildLayout),
  });
  followTeleports(context, mesh, body);
  return body;
}
