/** Adds things to a simulation. Each function checks everything first, so that a refusal changes nothing. */
import type { Thing } from '../components/things.js';
import type { RestMesh } from '../components/topology.js';
import { addBody, buildElements } from '../systems/bodies/build.js';
import { addAnchorEntity, addColliderEntity, jump } from '../systems/integrate/anchors.js';
import { quietly } from '../systems/lifecycle.js';
import type { State } from '../systems/state.js';
import { addWindZone } from '../systems/wind/zones.js';
import {
  clothDef,
  defaultBodySettings,
  mergeBodySettings,
  softBodyDef,
  writeBodySettings,
} from './definitions/body.js';
import {
  anchorDef,
  DEFAULT_COLLIDER,
  mergeColliderSettings,
  writeColliderSettings,
} from './definitions/collider.js';
import { select } from './definitions/selection.js';
import { DEFAULT_WIND, readWindChanges, writeWindChanges } from './definitions/wind.js';
import { BillowError } from './errors.js';
import { checkSurfaceMesh, checkTetMesh } from './geometry/check-mesh.js';
import { restCloth, restSolid } from './geometry/rest/index.js';
import { AnchorHandle } from './handles/anchor.js';
import { BodyHandle } from './handles/body.js';
import { ColliderHandle } from './handles/collider.js';
import { checkIdle } from './handles/handle.js';
import { WindHandle } from './handles/wind.js';
import { checkLimit } from './limits.js';
import { merge, parse } from './validate.js';
import type { Quadruple, Triple } from './validate.js';

function checkRoom(state: State, particles: number, others: number, call: string): void {
  checkLimit('bodies', state.bodies.length + 1, call, 'the number of bodies');
  const total = state.bodies.reduce((sum, { topology }) => sum + topology.particleCount, particles);
  checkLimit('particles', total, call, 'the number of particles');
  checkLimit('elements', state.elements.count + particles + others, call, 'the number of elements');
}

/**
 * Cooking a large mesh takes seconds, so it is first counted as it was given: a particle a vertex, three springs a
 * triangle, and a spring to go with each tetrahedron.
 */
function cook(state: State, input: unknown, call: 'addCloth' | 'addSoftBody'): RestMesh {
  if (call === 'addCloth') {
    const mesh = checkSurfaceMesh(input, call, 'mesh');
    checkRoom(state, mesh.positions.length / 3, mesh.indices.length, call);
    return restCloth(mesh, call);
  }
  const mesh = checkTetMesh(input, call, 'mesh');
  checkRoom(state, mesh.positions.length / 3, mesh.tetrahedra.length / 2, call);
  return restSolid(mesh, call);
}

export function addBodyOf(state: State, def: unknown, call: 'addCloth' | 'addSoftBody'): BodyHandle {
  const {
    mesh: input,
    pins,
    position,
    rotation,
    velocity,
    ...options
  } = parse(call === 'addCloth' ? clothDef : softBodyDef, def, call);
  const mesh = cook(state, input, call);
  const pinned = select(
    pins === undefined ? [] : pins,
    mesh,
    mesh.vertexOfParticle.map((_, particle) => particle),
    call,
    'pins',
  );
  const settings = mergeBodySettings(defaultBodySettings(mesh), options, mesh, state.settings, call);
  // A predicate is the game's code, and may have done anything.
  checkIdle(state, call);
  const tetrahedra = mesh.corners === 4 ? mesh.sources.length : 0;
  checkRoom(state, mesh.vertexOfParticle.length, mesh.springs.families.length + tetrahedra, call);

  return quietly(state, () => {
    const body = addBody(state, mesh, {
      position: position ?? [0, 0, 0],
      rotation: rotation ?? [0, 0, 0, 1],
      velocity: velocity ?? [0, 0, 0],
      pins: pinned,
    });
    writeBodySettings(state, body, settings);
    const handle = new BodyHandle(state, body, 'body');
    try {
      buildElements(state, body);
    } catch (error) {
      // The memory ran out.
      handle.remove();
      throw error;
    }
    return handle;
  });
}

function place(state: State, anchor: Thing, pose: { position?: Triple; rotation?: Quadruple }): void {
  jump(state, anchor, pose.position ?? [0, 0, 0], pose.rotation ?? [0, 0, 0, 1]);
  state.tables.Anchor.teleported[anchor.slot] = 0;
}

export function addAnchorOf(state: State, def: unknown): AnchorHandle {
  const pose = parse(anchorDef, def === undefined ? {} : def, 'addAnchor');
  checkLimit(
    'anchors',
    state.anchors.length - state.colliders.length + 1,
    'addAnchor',
    'the number of anchors',
  );
  return quietly(state, () => {
    const anchor = addAnchorEntity(state);
    place(state, anchor, pose);
    return new AnchorHandle(state, anchor, 'anchor');
  });
}

export function addColliderOf(state: State, def: unknown): ColliderHandle {
  const settings = mergeColliderSettings(DEFAULT_COLLIDER, def, 'addCollider');
  checkLimit('colliders', state.colliders.length + 1, 'addCollider', 'the number of colliders');
  return quietly(state, () => {
    const collider = addColliderEntity(state);
    writeColliderSettings(state, collider, settings);
    place(state, collider, settings);
    return new ColliderHandle(state, collider, 'collider');
  });
}

export function addWindOf(state: State, def: unknown): WindHandle {
  const changes = readWindChanges(state, def, 'addWind');
  if (!changes.velocity) throw new BillowError('invalid-value', 'addWind: velocity is required');
  checkIdle(state, 'addWind');
  checkLimit('winds', state.winds.length + 1, 'addWind', 'the number of wind zones');
  return quietly(state, () => {
    const wind = addWindZone(state);
    writeWindChanges(state, wind, merge(DEFAULT_WIND, changes));
    return new WindHandle(state, wind, 'wind');
  });
}
