/** Adds entities to a simulation. Each function checks everything first, so that a refusal changes nothing. */
import type { EntityRecord } from '../components/entity.js';
import { BodyKind } from '../components/enums.js';
import { sequence } from '../components/math/points.js';
import type { Quadruple } from '../components/math/quaternion.js';
import type { Triple } from '../components/math/vector.js';
import { isDynamic } from '../components/tags.js';
import type { RestMesh } from '../components/topology.js';
import { addBody, buildElements } from '../systems/bodies/build.js';
import { addColliderEntity } from '../systems/collide/colliders.js';
import { refresh } from '../systems/prepare/cook.js';
import { addAnchorEntity, teleportAnchor } from '../systems/prepare/kinematics/anchors.js';
import { deferNotifications } from '../systems/runtime/host-world.js';
import { ATTACHMENTS, BODIES, COLLIDERS, PLAIN_ANCHORS, WIND_ZONES } from '../systems/runtime/queries.js';
import type { State } from '../systems/runtime/state.js';
import { addAttachmentEntity, linkAttachment } from '../systems/solve/joints/attachments.js';
import { addWindZone } from '../systems/wind/zones.js';
import { readAttachmentDef, writeAttachmentEnds, writeAttachmentSettings } from './definitions/attachment.js';
import {
  checkBodySettings,
  clothDef,
  defaultBodySettings,
  mergeBodySettings,
  ropeDef,
  softBodyDef,
  writeBodySettings,
} from './definitions/body.js';
import { anchorDef, mergeColliderSettings, writeColliderSettings } from './definitions/collider.js';
import { readScales } from './definitions/scales.js';
import { select } from './definitions/selection.js';
import { DEFAULT_WIND, readWindChanges, writeWindChanges } from './definitions/wind.js';
import { BillowError } from './errors.js';
import { checkLineMesh, checkSurfaceMesh, checkTetMesh } from './geometry/check-mesh.js';
import { restMeshFor } from './geometry/rest/shared.js';
import { AnchorHandle } from './handles/anchor.js';
import { AttachmentHandle } from './handles/attachment.js';
import { BodyHandle } from './handles/body.js';
import { ColliderHandle } from './handles/collider.js';
import { checkIdle } from './handles/handle.js';
import { WindHandle } from './handles/wind.js';
import { checkLimit } from './limits.js';
import { merge, parse } from './validate.js';

const BODY_DEFS = { addCloth: clothDef, addSoftBody: softBodyDef, addRope: ropeDef };
type BodyCall = keyof typeof BODY_DEFS;

function checkRoom(state: State, particles: number, others: number, call: string): void {
  checkLimit('bodies', state.entities.query(BODIES).length + 1, call, 'the number of bodies');
  checkLimit('particles', state.elements.particles.count + particles, call, 'the number of particles');
  checkLimit('elements', state.elements.count + particles + others, call, 'the number of elements');
}

/**
 * Cooking a large mesh takes seconds, so the limits are first checked on an estimate: a particle per vertex, three
 * springs per triangle, and a spring per tetrahedron.
 */
function cook(state: State, input: unknown, call: BodyCall): RestMesh {
  if (call === 'addRope') return restMeshFor(state, checkLineMesh(input, call, 'mesh'), call);
  if (call === 'addCloth') {
    const mesh = checkSurfaceMesh(input, call, 'mesh');
    checkRoom(state, mesh.positions.length / 3, mesh.indices.length, call);
    return restMeshFor(state, mesh, call);
  }
  const mesh = checkTetMesh(input, call, 'mesh');
  checkRoom(state, mesh.positions.length / 3, mesh.tetrahedra.length / 2, call);
  return restMeshFor(state, mesh, call);
}

export function addBodyOf(state: State, def: unknown, call: BodyCall): BodyHandle {
  const {
    mesh: input,
    pins,
    position,
    rotation,
    velocity,
    densityScale,
    stiffnessScale,
    ...options
  } = parse(BODY_DEFS[call], def, call);
  const mesh = cook(state, input, call);
  const pinned = select(
    pins === undefined ? [] : pins,
    mesh,
    sequence(mesh.vertexOfParticle.length),
    call,
    'pins',
  );
  const scales = readScales({ densityScale, stiffnessScale }, mesh, call);
  const settings = mergeBodySettings(defaultBodySettings(mesh), options);
  checkBodySettings(settings, mesh, scales, state.settings, call);
  // A predicate is the game's code, and may have done anything.
  checkIdle(state, call);
  const tetrahedra = mesh.kind === BodyKind.softBody ? mesh.sources.length : 0;
  checkRoom(state, mesh.vertexOfParticle.length, mesh.springs.families.length + tetrahedra, call);

  return deferNotifications(state, () => {
    const body = addBody(state, mesh, {
      position: position ?? [0, 0, 0],
      rotation: rotation ?? [0, 0, 0, 1],
      velocity: velocity ?? [0, 0, 0],
      pins: pinned,
      scales,
    });
    writeBodySettings(state, body, settings);
    const handle = new BodyHandle(state, body, 'body');
    try {
      buildElements(state, body);
      // The game may read the masses at once.
      if (state.elements.exposed) refresh(state, body);
    } catch (error) {
      // The memory ran out.
      handle.remove();
      throw error;
    }
    return handle;
  });
}

function place(state: State, anchor: EntityRecord, pose: { position?: Triple; rotation?: Quadruple }): void {
  teleportAnchor(state, anchor, pose.position ?? [0, 0, 0], pose.rotation ?? [0, 0, 0, 1]);
  state.tables.Anchor.teleported[anchor.slot] = 0;
  if (isDynamic(anchor)) state.tables.Collider.mayOverreach[anchor.slot] = 0;
}

export function addAnchorOf(state: State, def: unknown): AnchorHandle {
  const pose = parse(anchorDef, def === undefined ? {} : def, 'addAnchor');
  checkLimit('anchors', state.entities.query(PLAIN_ANCHORS).length + 1, 'addAnchor', 'the number of anchors');
  return deferNotifications(state, () => {
    const anchor = addAnchorEntity(state);
    place(state, anchor, pose);
    return new AnchorHandle(state, anchor, 'anchor');
  });
}

export function addColliderOf(state: State, def: unknown): ColliderHandle {
  const settings = mergeColliderSettings({}, def, 'addCollider');
  checkLimit(
    'colliders',
    state.entities.query(COLLIDERS).length + 1,
    'addCollider',
    'the number of colliders',
  );
  return deferNotifications(state, () => {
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
  checkLimit('winds', state.entities.query(WIND_ZONES).length + 1, 'addWind', 'the number of wind zones');
  return deferNotifications(state, () => {
    const wind = addWindZone(state);
    writeWindChanges(state, wind, merge(DEFAULT_WIND, changes));
    return new WindHandle(state, wind, 'wind');
  });
}

export function addAttachmentOf(state: State, def: unknown): AttachmentHandle {
  checkLimit(
    'attachments',
    state.entities.query(ATTACHMENTS).length + 1,
    'attach',
    'the number of attachments',
  );
  const { ends, settings } = readAttachmentDef(state, def);
  return deferNotifications(state, () => {
    const attachment = addAttachmentEntity(state);
    writeAttachmentEnds(state.tables, attachment.slot, ends);
    linkAttachment(state, attachment);
    writeAttachmentSettings(state.tables, attachment.slot, settings);
    return new AttachmentHandle(state, attachment, 'attachment');
  });
}
