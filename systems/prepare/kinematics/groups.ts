/** The graph of joints and rests, and the groups of things in it that hang together. */
import type { EntityRecord } from '../../../components/entity.js';
import { has, Has, hasMass } from '../../../components/tags.js';
import type { Rest } from '../../../components/topology.js';
import { ATTACHMENTS, BODIES, DYNAMIC_COLLIDERS } from '../../runtime/queries.js';
import type { AttachmentState, BodyState, Group, JointEnd, Link } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { createEnd, readEnd, targetOf, writePinEnds } from '../../solve/joints/attachments.js';
import { refresh } from '../cook.js';

export type Links = ReadonlyMap<EntityRecord, readonly Link[]>;

/** A rest, as the load sees it: see `resting.ts`. */
export type RestLink = Link & { readonly rest: Rest };

export function particleEnd(body: EntityRecord, particle: number): JointEnd {
  const end = createEnd(body);
  end.particles[0] = particle;
  end.place[0] = 1;
  return end;
}

/** None if the load or a particle is gone, or if either side is disabled. */
export function restLinkOf(state: State, body: BodyState, rest: Rest): RestLink | undefined {
  const load = state.entities.bySerial.get(rest.serial);
  if (!load || has(load, Has.Disabled) || has(body, Has.Disabled)) return undefined;
  const isBody = has(load, Has.Body);
  const exists = isBody ? rest.loadParticle < (load as BodyState).topology.particleCount : hasMass(load);
  if (!exists || rest.particle >= body.topology.particleCount) return undefined;
  const own = isBody ? particleEnd(load, rest.loadParticle) : createEnd(load);
  if (!isBody) own.place.set(rest.place);
  return { own, other: particleEnd(body, rest.particle), attachment: undefined, rest };
}

export function restLinksOf(state: State): RestLink[] {
  const links: RestLink[] = [];
  for (const body of state.entities.query(BODIES)) {
    if (!body.topology.rests) continue;
    for (const rest of body.topology.rests) {
      const link = restLinkOf(state, body, rest);
      if (link) links.push(link);
    }
  }
  return links;
}

/** The links of everything that has any, whether or not it is simulated. */
export function linksOf(state: State, rests: readonly RestLink[] = restLinksOf(state)): Links {
  const links = new Map<EntityRecord, Link[]>();
  function add(own: JointEnd, other: JointEnd, attachment?: AttachmentState, rest?: Rest): void {
    const link = { own, other, attachment, rest };
    if (!links.get(own.entity)?.push(link)) links.set(own.entity, [link]);
  }
  for (const attachment of state.entities.query(ATTACHMENTS)) {
    const [a, b] = [0, 1].map((side) => createEnd(targetOf(state, attachment, side)));
    for (const { entity } of [a, b]) if (has(entity, Has.Body)) refresh(state, entity as BodyState);
    if (!readEnd(state, attachment, 0, a) || !readEnd(state, attachment, 1, b)) continue;
    add(a, b, attachment);
    add(b, a, attachment);
  }
  for (const body of state.entities.query(DYNAMIC_COLLIDERS).length > 0 ? state.entities.query(BODIES) : []) {
    for (const [particle, pin] of body.topology.attachedPins) {
      if (!hasMass(pin.anchor)) continue;
      const [a, b] = [createEnd(body), createEnd(pin.anchor)];
      writePinEnds(a, b, body, particle, pin);
      add(a, b);
      add(b, a);
    }
  }
  for (const { own, other, rest } of rests) {
    add(own, other, undefined, rest);
    add(other, own, undefined, rest);
  }
  return links;
}

/** In kg. */
export function massOf(state: State, entity: EntityRecord): number {
  if (!has(entity, Has.Body)) return state.tables.Collider.mass[entity.slot];
  refresh(state, entity as BodyState);
  return (entity as BodyState).record.particles.totalMass;
}

/** Whether only joints hold it: it is a collider with a mass, or a body with no skin and no other pins. */
export function isLoose({ elements }: State, entity: EntityRecord): boolean {
  if (!has(entity, Has.Body)) return hasMass(entity);
  const { firstParticle, particleCount, attachedPins, skinAnchor } = (entity as BodyState).topology;
  if (skinAnchor) return false;
  for (const { anchor } of attachedPins.values()) if (!hasMass(anchor)) return false;
  const pinned = elements.Particle.pinned.subarray(firstParticle, firstParticle + particleCount);
  // The flags follow a collider's change of mass only in the body's next tick.
  for (let p = pinned.indexOf(1); p >= 0; p = pinned.indexOf(1, p + 1))
    if (!attachedPins.has(p)) return false;
  return true;
}

/** The connected groups among the joined things for which `isMember` holds. */
export function groupsOf(links: Links, isMember: (entity: EntityRecord) => boolean): Group[] {
  const left = new Set([...links.keys()].filter(isMember));
  const groups: Group[] = [];
  for (const first of left) {
    const group = { members: new Set([first]), links: [] as Link[] };
    for (const member of group.members) {
      left.delete(member);
      for (const link of links.get(member) ?? []) {
        if (left.has(link.other.entity)) group.members.add(link.other.entity);
        else if (!group.members.has(link.other.entity)) group.links.push(link);
      }
    }
    groups.push(group);
  }
  return groups;
}
