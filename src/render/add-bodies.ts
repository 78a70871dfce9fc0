/** Turns a game's own mesh into cloth or a soft body. */
import * as v from 'valibot';
import type { Body } from '../types/body.js';
import { flag, parse, refusal } from '../validate.js';
import { followTeleports } from './body-teleport.js';
import { bodyOf } from './bound-mesh.js';
import { checkDef, meshError, type Named } from './checks.js';
import type { Context } from './context.js';
import { addLevelOfDetail, readLod } from './lod.js';
import { createMeshCloth, createMeshSoftBody, restShapeOf, type RestShape } from './mesh-bodies.js';
import { meshView } from './mesh-view.js';
import { carriedLayout } from './proxy/carried-layout.js';
import { planGarment } from './skinning/plan.js';
import type { MeshClothDefOf, MeshSoftBodyDef, SceneObjects } from './types.js';

function readRestShape({ renderer }: Context, mesh: Named, def: unknown, call: string): RestShape {
  renderer.checkMesh(mesh, call);
  checkDef(def, call, ['mesh', 'position', 'rotation']);
  renderer.checkDeformable(mesh, call);
  if (bodyOf(mesh)) throw meshError(call, mesh, 'already draws a body: remove() that one first');
  return restShapeOf(mesh, renderer.worldMatrix(mesh), () => renderer.readMesh(mesh, call), call);
}

/** Distinguishes the binding that hides a proxy from the others of the mesh that it carries. */
const PROXY = Object.freeze({});

function readProxy(context: Context, mesh: Named, proxy: Named): RestShape {
  context.renderer.checkNode(proxy, 'addCloth', 'proxy');
  if (proxy === mesh) throw refusal('addCloth', 'proxy', 'another, coarser mesh', proxy.name);
  return readRestShape(context, proxy, {}, 'addCloth');
}

export function addMeshCloth(context: Context, mesh: Named, def: MeshClothDefOf<SceneObjects>): Body {
  const { renderer, bindings } = context;
  const rest = readRestShape(context, mesh, def, 'addCloth');
  const { twoSided, maxDistance, backstop, wearer, bone, proxy, lod: givenLod, ...settings } = def;
  const lod = readLod(givenLod, 'addCloth');
  parse(v.optional(flag), twoSided, 'addCloth', 'twoSided');
  const simulated = proxy === undefined ? rest : readProxy(context, mesh, proxy);
  const levels = renderer
    .levelsOf(mesh)
    .filter((level) => !bodyOf(level))
    .map((level) =>
      restShapeOf(level, renderer.worldMatrix(mesh), () => renderer.readMesh(level, 'addCloth'), 'addCloth'),
    );
  const { pins } = def;
  const attachSkin = planGarment(
    context,
    mesh,
    simulated,
    { maxDistance, backstop, wearer, bone },
    pins !== undefined,
  );
  const { body, buildLayout, doubleSided } = createMeshCloth(context.simulation, simulated, {
    ...settings,
    pins,
  });
  if (lod) addLevelOfDetail(context, mesh, body, lod);
  attachSkin?.(body);
  for (const drawn of [rest, ...levels]) {
    const layout = drawn === simulated ? buildLayout : carriedLayout(body, simulated, drawn);
    const options = { twoSided: twoSided ?? !doubleSided, placedBy: mesh };
    bindings.add({
      handle: body,
      node: drawn.mesh,
      sync: () => meshView(renderer, drawn.mesh, body, layout, options),
    });
  }
  if (proxy && !levels.some((level) => level.mesh === proxy))
    bindings.add({ handle: body, node: mesh, part: PROXY, sync: () => ({ release: renderer.hide(proxy) }) });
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
