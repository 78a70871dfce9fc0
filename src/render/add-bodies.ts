/** Turns a game's own mesh, or the meshes under a node, into cloth or a soft body. */
import * as v from 'valibot';
import type { Body } from '../types/body.js';
import { flag, parse, refusal } from '../validate.js';
import type { NodeSync } from './bindings.js';
import { followTeleports } from './body-teleport.js';
import { bodyOf } from './bound-mesh.js';
import { checkDef, meshError, type Named } from './checks.js';
import type { Context } from './context.js';
import { addLevelOfDetail, readLod } from './lod/fade.js';
import { createMeshCloth, createMeshSoftBody, fillMesh, restShapeOf, type RestShape } from './mesh-bodies.js';
import { meshView } from './mesh-view.js';
import { carriedLayout } from './proxy/carried-layout.js';
import { currentSettings, keepRecipe, recipeOf } from './recipes.js';
import { planGarment } from './skinning/plan.js';
import type { MeshClothDefOf, MeshSoftBodyDefOf, SceneObjects } from './types.js';
import { meshesOf, readWhole } from './whole/read-whole.js';

function readRestShape({ renderer, isApart }: Context, mesh: Named, def: unknown, call: string): RestShape {
  const meshes = meshesOf(renderer, mesh, call, isApart);
  checkDef(def, call, ['mesh', 'position', 'rotation']);
  for (const part of meshes) {
    renderer.checkDeformable(part, call);
    if (bodyOf(part)) throw meshError(call, part, 'already draws a body: remove() that one first');
  }
  return restShapeOf(mesh, renderer.worldMatrix(mesh), () => readWhole(renderer, mesh, meshes, call), call);
}

/** These distinguish a mesh's bindings: the one that hides its proxy, and the one that marks it as simulated. */
const [PROXY, CLAIM] = [{}, {}];

function readProxy(context: Context, mesh: Named, proxy: Named): RestShape {
  context.renderer.checkNode(proxy, 'addCloth', 'proxy');
  if (proxy === mesh) throw refusal('addCloth', 'proxy', 'another, coarser mesh', proxy.name);
  return readRestShape(context, proxy, {}, 'addCloth');
}

type Add = (context: Context, mesh: Named, def: object) => Body;

/** Makes the body anew from the geometry that its mesh has now. */
function remake(context: Context, mesh: Named, body: Body, add: Add): void {
  const def = { ...recipeOf(body)!.options, ...currentSettings(body) };
  body.remove();
  recipeOf(body)!.successor = add(context, mesh, def);
}

/** The body goes when any of its meshes does. */
function claimMeshes({ bindings, simulated }: Context, body: Body, shapes: RestShape[]): void {
  const meshes = [...new Set(shapes.flatMap(({ parts }) => parts.map(({ mesh }) => mesh)))];
  bindings.add({ handle: body, node: shapes[0].mesh, part: CLAIM, sync: () => simulated.claim(meshes) });
  for (const { mesh } of shapes[0].parts)
    if (mesh !== shapes[0].mesh) bindings.add({ handle: body, node: mesh, sync: () => ({}) });
}

const verticesOf = ({ meshData }: RestShape): Float32Array => meshData.attributes.get('position')!.data;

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
      restShapeOf(
        level,
        renderer.worldMatrix(mesh),
        () => readWhole(renderer, level, [level], 'addCloth'),
        'addCloth',
      ),
    );
  const attachSkin = planGarment(
    context,
    rest,
    simulated,
    { maxDistance, backstop, wearer, bone },
    def.pins !== undefined,
  );
  const { body, buildLayout, doubleSided } = createMeshCloth(context.simulation, simulated, settings);
  const worn = attachSkin?.(body, lod !== undefined);
  if (lod) addLevelOfDetail(context, mesh, body, lod);
  const onReplaced = (): void => remake(context, mesh, body, addMeshCloth);
  for (const drawn of [rest, ...levels]) {
    const layout = drawn === simulated ? buildLayout : carriedLayout(body, simulated, drawn);
    const options = {
      twoSided: twoSided ?? !doubleSided,
      placedBy: mesh,
      parts: drawn.parts,
      onReplaced,
      worn: lod && drawn === rest ? worn : undefined,
    };
    bindings.add({
      handle: body,
      node: drawn.mesh,
      sync: () => meshView(renderer, drawn.mesh, body, layout, options),
    });
  }
  if (proxy && !levels.some((level) => level.mesh === proxy)) {
    const sync = (): NodeSync => ({ release: renderer.withdraw(proxy, rest.parts[0].mesh) });
    bindings.add({ handle: body, node: mesh, part: PROXY, sync });
  }
  followTeleports(context, mesh, body);
  claimMeshes(context, body, [rest, simulated, ...levels]);
  keepRecipe(body, 'cloth', def, verticesOf(simulated));
  return body;
}

export function addMeshSoftBody(context: Context, mesh: Named, def: MeshSoftBodyDefOf<SceneObjects>): Body {
  const rest = readRestShape(context, mesh, def, 'addSoftBody');
  const { maxDistance, backstop, wearer, bone, cells, lod: givenLod, ...settings } = def;
  const lod = readLod(givenLod, 'addSoftBody');
  const filled = fillMesh(context.simulation, rest, cells);
  const garment = { maxDistance, backstop, wearer, bone };
  const attachSkin = planGarment(
    context,
    rest,
    rest,
    garment,
    def.pins !== undefined,
    'addSoftBody',
    filled.cage.rest,
  );
  const { body, buildLayout } = createMeshSoftBody(context.simulation, rest, filled, settings);
  const worn = attachSkin?.(body, lod !== undefined);
  if (lod) addLevelOfDetail(context, mesh, body, lod);
  const options = {
    parts: rest.parts,
    onReplaced: () => remake(context, mesh, body, addMeshSoftBody),
    worn: lod && worn,
  };
  context.bindings.add({
    handle: body,
    node: mesh,
    sync: () => meshView(context.renderer, mesh, body, buildLayout, options),
  });
  followTeleports(context, mesh, body);
  claimMeshes(context, body, [rest]);
  keepRecipe(body, 'softBody', def, verticesOf(rest));
  return body;
}
