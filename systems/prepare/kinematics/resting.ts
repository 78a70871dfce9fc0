/**
 * Remembers what lay on a body when one of the two stopped being simulated, since no contact is found between them
 * afterwards. Each such _rest_ is a link from the load to that body, so the load waits with it: see `waiting.ts`.
 */
import type { EntityRecord } from '../../../components/entity.js';
import type { EventRecord } from '../../../components/event.js';
import { rotate } from '../../../components/math/quaternion.js';
import { cross, dot, minus, norm, times, tripleAt, unit } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { has, Has, hasMass } from '../../../components/tags.js';
import {
  BRUSHING_SPEED,
  CARRIED_WEIGHT_FRACTION,
  KICK_SPEED,
  MOVED_DISTANCE,
  RUG_DEPTH,
  STEEPEST_SLOPE_COSINE,
} from '../../../kernels/tolerances/prepare.js';
import { originOf, vectorsOf } from '../../bodies/columns.js';
import { rouse } from '../../bodies/dormancy.js';
import { contactsOf } from '../../finalize/contact-reports.js';
import { VISITED_BODIES } from '../../runtime/queries.js';
import type { BodyState, ColliderState, Link } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { positionOf } from '../../solve/joints/attachments.js';
import { isLoose, massOf, particleEnd, restLinkOf } from './groups.js';
import type { RestLink } from './groups.js';

function nearestParticle(state: State, body: BodyState, point: Triple): number {
  const positions = vectorsOf(state, body, 'position');
  const local = minus(point, originOf(state, body));
  let [nearest, least] = [0, Infinity];
  for (let p = 0; p < body.topology.particleCount; p++) {
    const distance = norm(minus(tripleAt(positions, 4 * p), local));
    if (distance < least) [nearest, least] = [p, distance];
  }
  return nearest;
}

function velocityOf(state: State, thing: EntityRecord, particle: number): Triple {
  return has(thing, Has.Body)
    ? tripleAt(vectorsOf(state, thing as BodyState, 'velocity'), 4 * particle)
    : tripleAt(state.tables.Anchor.velocity, 3 * thing.slot);
}

/** Whether the body only passes the load on to a collider right under it, as a rug does. */
function isRug(state: State, body: BodyState, load: EventRecord, down: Triple): boolean {
  const thickness = state.tables.Material.thickness[body.slot];
  return contactsOf(state, body, (other) => has(other, Has.Collider)).some(({ point, normal, force }) => {
    const depth = dot(minus(point, load.point), down) / thickness;
    return (
      -force * dot(normal, down) > (1 - CARRIED_WEIGHT_FRACTION) * load.force &&
      depth > -0.5 &&
      depth < RUG_DEPTH
    );
  });
}

/** Adds a rest if the contact, whose normal points at `body`, shows that `load` lies on it. */
function noteRest(state: State, body: BodyState, load: EntityRecord, contact: EventRecord): void {
  const { Collider, Transform } = state.tables;
  const gravity = tripleAt(state.settings.gravity, 0);
  const down = unit(gravity);
  const isBody = has(load, Has.Body);
  if (!(dot(contact.normal, down) > STEEPEST_SLOPE_COSINE) || !isLoose(state, load)) return;
  const scale = isBody
    ? 1
    : ((load as ColliderState).coupling?.ownGravityScale ?? Collider.gravityScale[load.slot]);
  const weight = massOf(state, load) * norm(gravity) * scale;
  if (!(weight > 0 && contact.force > CARRIED_WEIGHT_FRACTION * weight) || isRug(state, body, contact, down))
    return;
  if (body.topology.rests?.some(({ serial }) => serial === load.serial)) return;
  const particle = nearestParticle(state, body, contact.point);
  const point = positionOf(state, particleEnd(body, particle));
  const loadParticle = isBody ? nearestParticle(state, load as BodyState, point) : 0;
  const velocity = velocityOf(state, load, loadParticle);
  if (norm(cross(minus(velocity, velocityOf(state, body, particle)), down)) > BRUSHING_SPEED) return;
  const place: Triple = [0, 0, 0];
  if (!isBody)
    rotate(
      place,
      Transform.rotation,
      4 * load.slot,
      ...minus(point, tripleAt(Transform.position, 3 * load.slot)),
      -1,
    );
  const gap = isBody ? norm(minus(positionOf(state, particleEnd(load, loadParticle)), point)) : 0;
  rouse(state, body);
  (body.topology.rests ??= []).push({
    serial: load.serial,
    particle,
    loadParticle,
    place,
    gap,
    speed: norm(velocity),
  });
}

/** For a body that is no longer simulated, while it has the contact reports of its last tick. */
export function noteRests(state: State, body: BodyState): void {
  if (body.record.contact.reportCount === 0) return;
  for (const contact of contactsOf(state, body, (other) => !has(other, Has.Disabled))) {
    const other = state.entities.bySerial.get(contact.other) as EntityRecord;
    noteRest(state, body, other, contact);
    if (has(other, Has.Body))
      noteRest(state, other as BodyState, body, { ...contact, normal: times(contact.normal, -1) });
  }
}

const gapOf = (state: State, { own, other }: Link): number =>
  norm(minus(positionOf(state, own), positionOf(state, other)));

function keepRests(state: State, keeps: (link: RestLink) => boolean): void {
  for (const body of state.entities.query(VISITED_BODIES)) {
    const { topology } = body;
    if (!topology.rests) continue;
    topology.rests = topology.rests.filter((rest) => {
      const link = restLinkOf(state, body, rest);
      return link && keeps(link);
    });
    if (topology.rests.length === 0) topology.rests = undefined;
  }
}

/** Forgets the loads that the game has moved or kicked since the last tick. */
export function dropDisturbedRests(state: State): void {
  keepRests(state, (link) => {
    const { entity } = link.own;
    const isKicked =
      hasMass(entity) && Math.abs(norm(velocityOf(state, entity, 0)) - link.rest.speed) > KICK_SPEED;
    return !isKicked && Math.abs(gapOf(state, link) - link.rest.gap) < MOVED_DISTANCE;
  });
}

/** At the end of a tick: keeps the rests whose load has not been simulated, and notes how they now are. */
export function updateRests(state: State): void {
  keepRests(state, (link) => {
    link.rest.gap = gapOf(state, link);
    link.rest.speed = norm(velocityOf(state, link.own.entity, link.rest.loadParticle));
    return !has(link.own.entity, Has.Enabled | Has.Dynamic);
  });
}
