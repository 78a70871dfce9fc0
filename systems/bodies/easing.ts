/**
 * A body keeps its shape when the game changes its `restScale` or stiffens it, so a sudden change would be a sudden store of
 * strain energy, which throws it. The body takes such a change over some ticks instead, slowly enough for its shape to follow.
 */
import { minus, norm, tripleAt, type Triple } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { has, Has } from '../../components/tags.js';
import {
  GROWTH_ACCELERATION,
  LEAST_EASED_STIFFNESS,
  RIGID_VOLUME_RATIO,
  STIFFENING_RATE,
} from '../../kernels/tolerances/solids.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { vectorsOf } from './columns.js';
import { restLengthOf } from './elements.js';
import { scaleSlid } from './sliding.js';
import { invalidate } from './stale.js';

/** A solid's `stiffness` and `volumeStiffness` over its density, in m²/s². */
function wantedStiffnesses({ tables: { Material } }: State, { slot }: BodyState): number[] {
  const young = Material.stiffness[slot];
  return [young, Math.min(Material.volumeStiffness[slot], RIGID_VOLUME_RATIO * young)].map((modulus) =>
    Math.max(LEAST_EASED_STIFFNESS, modulus / Material.density[slot]),
  );
}

/** The `stiffness` and `volumeStiffness` that a solid has reached, in Pa. */
export function easedStiffnesses(state: State, body: BodyState): number[] {
  const { Body, Material } = state.tables;
  const { slot } = body;
  return wantedStiffnesses(state, body).map((wanted, k) => {
    const reached = Body.easedStiffness[2 * slot + k];
    if (reached > 0 && reached < wanted) return reached * Material.density[slot];
    return (k ? Material.volumeStiffness : Material.stiffness)[slot];
  });
}

/** Returns whether the moduli that the kernels have are out of date. A new solid has its own at once. */
function easeStiffness(state: State, body: BodyState): boolean {
  const { easedStiffness } = state.tables.Body;
  const first = 2 * body.slot;
  const young = easedStiffness[first];
  let wasSofter = false;
  wantedStiffnesses(state, body).forEach((wanted, k) => {
    const reached = easedStiffness[first + k] || wanted;
    const most = Math.max(reached, young) * (1 + STIFFENING_RATE / state.settings.tickRate);
    easedStiffness[first + k] = Math.min(wanted, most);
    wasSofter ||= reached < wanted;
  });
  return wasSofter;
}

/** The longest side of the box round the rest shape, in m. */
function sizeOf(state: State, body: BodyState, scales: Triple): number {
  const rest = vectorsOf(state, body, 'rest');
  return Math.max(
    ...scales.map((scale, k) => {
      let [least, most] = [rest[k], rest[k]];
      for (let at = k; at < rest.length; at += 4) {
        least = Math.min(least, rest[at]);
        most = Math.max(most, rest[at]);
      }
      return scale * (most - least);
    }),
  );
}

/** Returns whether the scale has changed. */
function easeScale(state: State, body: BodyState): boolean {
  const { restScale, easedScale } = state.tables.Body;
  const [from, to] = [easedScale, restScale].map((column) => tripleAt(column, 3 * body.slot));
  const gap = Math.max(...from.map((scale, k) => Math.abs(to[k] / scale - 1)));
  if (gap === 0) return false;
  const fraction = Math.sqrt(GROWTH_ACCELERATION / sizeOf(state, body, from)) / state.settings.tickRate / gap;
  const next = fraction < 1 ? from.map((scale, k) => scale + fraction * (to[k] - scale)) : to;
  easedScale.set(next, 3 * body.slot);
  if (has(body, Has.Rope)) scaleSlid(state, body, next[0] / from[0]);
  const [x, y, z] = from.map((scale, k) => scale / next[k] - 1);
  body.record.solid.setScaleLag(x, y, z, 0);
  return true;
}

/** Takes a tick's step towards the body's settings. It is due once after each `refresh`, and until nothing is left. */
export function easeBody(state: State, body: BodyState): void {
  body.cooking.eases = false;
  body.record.solid.setScaleLag(0, 0, 0, 0);
  if (easeScale(state, body)) invalidate(state, body, Stale.params);
  if (has(body, Has.SoftBody) && easeStiffness(state, body)) invalidate(state, body, Stale.pins);
}

/** A character that is scaled takes with it what it wears, and whatever lies on its skin unsimulated. Only flesh is eased. */
export function skipEasingOnSkin({ tables: { Body } }: State, body: BodyState): void {
  const { slot, topology } = body;
  const isFlesh = has(body, Has.SoftBody) && has(body, Has.Enabled);
  if (topology.skinAnchor && !isFlesh) Body.easedScale.set(tripleAt(Body.restScale, 3 * slot), 3 * slot);
}

/** The particles have been placed. Of the mesh's scale, the one reached and the one set, the body takes that which fits best. */
export function matchEasedScale(state: State, body: BodyState): void {
  const { restScale, easedScale } = state.tables.Body;
  const at = 3 * body.slot;
  const scales = [tripleAt(easedScale, at), tripleAt(restScale, at), [1, 1, 1]];
  if (scales.flat().every((scale) => scale === 1)) return;
  const position = vectorsOf(state, body, 'position');
  const { ends } = state.elements.Spring;
  const misfits = scales.map((scale) => {
    easedScale.set(scale, at);
    return body.topology.springs.view().reduce((sum, spring) => {
      const [a, b] = [ends[2 * spring], ends[2 * spring + 1]];
      const length = norm(minus(tripleAt(position, 4 * a), tripleAt(position, 4 * b)));
      return sum + Math.abs(length - restLengthOf(state, body, a, b));
    }, 0);
  });
  easedScale.set(scales[misfits.indexOf(Math.min(...misfits))] ?? scales[0], at);
  invalidate(state, body, Stale.params);
}
