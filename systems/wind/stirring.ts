/**
 * Decides whether the wind keeps a still body awake. It is a heuristic: a change Δp in the air's pressure tilts what
 * hangs by Δp over its weight per area, and so moves it by that times its height. Less than the range within which a
 * body counts as still is too faint to simulate.
 */
import { normAt } from '../../components/math/vector.js';
import { MIN_STIRRED_HEIGHT } from '../../kernels/tolerances/wind.js';
import { stillRange } from '../finalize/sleep.js';
import { WIND_ZONES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { blastPeak, frontPeak } from './gusts.js';
import { exposure } from './regions.js';
import { blowsOn, meetsAir } from './sample.js';

/**
 * Sums the zones on a body in `scratch.pose`: the velocity, the speeds with their eddies, and the eddies alone. Fronts
 * and blasts never hold still, and count as eddies.
 */
function sumWinds(state: State, body: BodyState): Float64Array {
  const { blowing, turbulence } = state.tables.WindZone;
  const sums = state.scratch.pose;
  for (let k = 0; k < 5; k++) sums[k] = 0;
  for (const wind of state.entities.query(WIND_ZONES)) {
    if (!blowsOn(state, wind, body)) continue;
    const { slot } = wind;
    const fraction = exposure(state, wind, body);
    for (let k = 0; k < 3; k++) sums[k] += fraction * blowing[3 * slot + k];
    const speed = normAt(blowing, 3 * slot);
    let eddies = speed * turbulence[slot];
    for (const gust of wind.script.gusts)
      eddies += frontPeak(state, gust, body.box) * normAt(gust.velocity, 0);
    sums[3] += fraction * (speed + eddies);
    sums[4] += fraction * eddies;
  }
  for (const blast of state.air.blasts) {
    const speed = meetsAir(body) ? blastPeak(state, blast, body.box) : 0;
    sums[3] += speed;
    sums[4] += speed;
  }
  return sums;
}

/** Whether eddies, or the change in the wind since the body became still, would move it. */
export function isStirred(state: State, body: BodyState, updatesStillWind: boolean = true): boolean {
  const { stillTime, stillWind, gravityScale } = state.tables.Body;
  const { gravity } = state.settings;
  const { bounds, params, particles, surface } = body.record;
  const now = sumWinds(state, body);
  const at = 4 * body.slot;
  if (now[3] === 0 && stillWind[at + 3] === 0) return false;
  let squared = 0;
  let height = 0;
  const g = normAt(gravity, 0);
  for (let k = 0; k < 3; k++) {
    squared += (now[k] - stillWind[at + k]) * (now[k] - stillWind[at + k]);
    height += (bounds.upper(k) - bounds.lower(k)) * (g > 0 ? Math.abs(gravity[k]) / g : 1);
  }
  const change = Math.max(Math.sqrt(squared), Math.abs(now[3] - stillWind[at + 3]));
  // Δp = ½ ρ C (v² − v₀²) = ½ ρ C (v + v₀) Δv.
  const slope = 0.5 * Math.max(params.drag, params.skinDrag) * (now[3] + stillWind[at + 3]);
  const eddies = state.scheduling.settling ? 0 : now[4];
  const push =
    slope * surface.restArea * Math.max(eddies * height, change * Math.max(height, MIN_STIRRED_HEIGHT));
  const stirred = push > stillRange(body) * particles.totalMass * g * Math.abs(gravityScale[body.slot]);
  if (updatesStillWind && (stirred || stillTime[body.slot] <= 0))
    for (let k = 0; k < 4; k++) stillWind[at + k] = now[k];
  return stirred;
}
