/** Makes the simulation what a checked snapshot says, keeping every thing that is still there. */
import type { Thing } from '../../components/things.js';
import { addBody } from '../../systems/bodies/build.js';
import { addAnchorEntity, addColliderEntity } from '../../systems/integrate/anchors.js';
import { quietly, removeThings } from '../../systems/lifecycle.js';
import type { BodyState, ColliderState, State, WindState } from '../../systems/state.js';
import { addWindZone } from '../../systems/wind/zones.js';
import { writeColliderSettings } from '../definitions/collider.js';
import { AnchorHandle } from '../handles/anchor.js';
import { BodyHandle } from '../handles/body.js';
import { ColliderHandle } from '../handles/collider.js';
import { reviveHandle } from '../handles/handle.js';
import { WindHandle } from '../handles/wind.js';
import { restoreBody } from './bodies.js';
import { EVENTS } from './plan.js';
import type { Plan, Saved } from './plan.js';
import { copyRows } from './rows.js';

const HANDLES = {
  body: BodyHandle,
  anchor: AnchorHandle,
  collider: ColliderHandle,
  wind: WindHandle,
} as const;
const ADDERS = { anchor: addAnchorEntity, collider: addColliderEntity, wind: addWindZone } as const;

/** Adds a thing under its old serial, and under its old handle if the game still holds that. */
function bringBack(state: State, { kind, serial, body }: Saved): Thing {
  state.nextSerial = serial;
  const thing = body ? addBody(state, body.mesh, body.placement) : ADDERS[kind as keyof typeof ADDERS](state);
  // A renderer that knew this body must see a revision that it never had before.
  if (body) (thing as BodyState).topologyRevision = state.retiredRevision;
  if (!reviveHandle(state, thing)) new HANDLES[kind](state, thing as never, kind);
  return thing;
}

function matchThings(state: State, plan: Plan): Thing[] {
  const kept = new Set(plan.things.map(({ today }) => today));
  removeThings(
    state,
    [...state.things.values()].filter((thing) => !kept.has(thing)),
  );
  // Serials never go back, so that nothing added later can be taken for something that an undone future had.
  const nextSerial = Math.max(state.nextSerial, plan.nextSerial);
  const things = plan.things.map((saved) => saved.today ?? bringBack(state, saved));
  state.nextSerial = nextSerial;
  for (const list of [state.bodies, state.anchors, state.colliders, state.winds])
    list.sort((a, b) => a.serial - b.serial);
  return things;
}

export function restorePlan(state: State, plan: Plan): void {
  quietly(state, () => {
    state.settings = plan.settings;
    Object.assign(state.clock, plan.clock);
    const things = matchThings(state, plan);
    plan.things.forEach((saved, place) => {
      const thing = things[place];
      if (saved.collider) writeColliderSettings(state, thing as ColliderState, saved.collider);
      if (saved.wind) Object.assign((thing as WindState).script, saved.wind);
      copyRows(state.tables, thing.slot, plan.tables, saved);
      if (saved.body) {
        restoreBody(state, thing as BodyState, saved.body, things);
        // Building a body's elements wakes it.
        copyRows(state.tables, thing.slot, plan.tables, saved);
      }
      thing.revision = saved.revision;
    });
    for (const name of EVENTS) {
      state[name].clear();
      for (const [place, point] of plan.events[name]) state[name].set(things[place] as BodyState, point);
    }
  });
}
