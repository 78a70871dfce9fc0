/** Turns a game's own mesh into cloth or a soft body. */
import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import * as v from 'valibot';
import { BillowError } from '../errors.js';
import { tetrahedralize } from '../geometry/tetrahedralize.js';
import type { Body } from '../types/body.js';
import type { SurfaceMesh, TetMesh, Vec3 } from '../types/geometry.js';
import { describe, flag, parse } from '../validate.js';
import { bodyOf } from './bound-mesh.js';
import { checkDef, checkMesh, meshError } from './checks.js';
import type { Context } from './context.js';
import { BodyView } from './drawing/body-view.js';
import { artworkPlan } from './drawing/cloth-plan.js';
import { layOutCloth } from './drawing/cloth-skin.js';
import type { Artwork } from './drawing/layout.js';
import { transformPoints } from './drawing/vectors.js';
import { Cage } from './embedding/cage.js';
import { embeddedSkin } from './embedding/embedded-skin.js';
import { cageSelector, clothSelector, selectThrough } from './pins.js';
import { readMesh } from './read-mesh.js';
import { planGarment } from './skinning/wear.js';
import type { MeshClothDef, MeshSoftBodyDef } from './types.js';

interface RestShape {
  artwork: Artwork;
  /** Turned and scaled as in the world, but about the mesh's origin, which keeps far meshes precise. */
  surface: SurfaceMesh;
  /** From the mesh's own space to that of `surface`. */
  toRest: Matrix;
  position: Vec3;
}

function restShapeOf({ scene }: Context, mesh: Mesh, def: unknown, call: string): RestShape {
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
  const toRest = mesh.computeWorldMatrix(true).clone();
  if (!(Math.abs(toRest.determinant()) > 0)) {
    throw meshError(call, mesh, 'has a scaling of 0 or NaN, on itself or a parent: use 1 along a flat side');
  }
  const position = toRest.getTranslation();
  toRest.setTranslationFromFloats(0, 0, 0);
  const artwork = readMesh(mesh, call);
  const positions = transformPoints(artwork.positions, toRest, new Float64Array(artwork.positions.length));
  return { artwork, surface: { positions, indices: artwork.indices }, toRest, position };
}

export function addMeshCloth(context: Context, mesh: Mesh, def: MeshClothDef): Body {
  const { artwork, surface, position } = restShapeOf(context, mesh, def, 'addCloth');
  const { twoSided, pins, maxDistance, backstop, wearer, bone, ...settings } = def;
  parse(v.optional(flag), twoSided, 'addCloth', 'twoSided');
  const wear = planGarment(
    context,
    mesh,
    artwork,
    { maxDistance, backstop, wearer, bone },
    pins !== undefined,
  );
  const select = clothSelector(artwork);
  const body = context.simulation.addCloth({
    ...settings,
    mesh: { ...surface, uvs: artwork.attributes.get('uv')?.data },
    position,
    pins: pins === undefined ? undefined : select(pins, 'addCloth', 'pins'),
  });
  selectThrough(body, select);
  const plan = artworkPlan(body, artwork);
  wear?.(body);
  context.bindings.add({
    handle: body,
    node: mesh,
    link: () => new BodyView(mesh, body, () => layOutCloth(body, plan), twoSided ?? !plan.doubleSided),
  });
  return body;
}

/** Fills the surface, and has any refusal name the call and the mesh that the game knows. */
function fill(mesh: Mesh, surface: SurfaceMesh, cells: number | undefined): TetMesh {
  try {
    return tetrahedralize(surface, { cells });
  } catch (error) {
    if (!(error instanceof BillowError)) throw error;
    const problem = error.message
      .replace(/^tetrahedralize: /, '')
      .replace(/^surface/, () => `mesh ${describe(mesh.name)}`);
    throw new BillowError(error.code, `addSoftBody: ${problem}`);
  }
}

export function addMeshSoftBody(context: Context, mesh: Mesh, def: MeshSoftBodyDef): Body {
  const { artwork, surface, toRest, position } = restShapeOf(context, mesh, def, 'addSoftBody');
  const { cells, subdivide, pins, ...settings } = def;
  parse(v.optional(flag), subdivide, 'addSoftBody', 'subdivide');
  const solid = fill(mesh, surface, cells);
  const cage = new Cage(solid, toRest);
  const embedding = cage.embed(artwork.positions);
  const select = cageSelector(artwork, cage, embedding);
  const body = context.simulation.addSoftBody({
    ...settings,
    mesh: solid,
    position,
    pins: pins === undefined ? undefined : select(pins, 'addSoftBody', 'pins'),
  });
  selectThrough(body, select);
  const skin = embeddedSkin(body, cage, artwork, embedding, subdivide ?? Boolean(def.tearing));
  context.bindings.add({ handle: body, node: mesh, link: () => new BodyView(mesh, body, skin, false) });
  return body;
}
