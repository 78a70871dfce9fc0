/** Turns a crack in cloth: aside with the grain where the load is even, and along the load where that lies in a band. */
import { addProduct, splat } from '../../math/vector';
import { List } from '../../memory';
import { cornerOf, CrackRecord, hasCorner, originalOf } from './crack';
import { grainAt } from './direction';
import { chooseSides } from './sides';

/** How far the grain turns a crack. With none, a tear is as straight as a ruler. */
const RAGGEDNESS: f32 = 0.7;
/** Each later way must lead to this much more load than an earlier one. */
const PREFERENCE: f32 = 1.15;

/** The sum of the loads where the crack would end: at the neighbours that both sides of the current star hold. */
function loadAhead(crack: CrackRecord, loads: List<f32>): f32 {
  const body = crack.body;
  let total: f32 = 0;
  for (let i: u32 = 0; i < crack.starSize; i++) {
    for (let j: u32 = 0; j < i; j++) {
      for (let k: u32 = 0; k < 3 && crack.groups[i] !== crack.groups[j]; k++) {
        const corner = cornerOf(body, crack.star[i], k);
        if (hasCorner(body, crack.star[j], corner)) total += loads[originalOf(crack, corner)];
      }
    }
  }
  return total;
}

/** The normal to split the current particle by, given its main stretch. Its own load must have been zeroed. */
export function steer(crack: CrackRecord, loads: List<f32>, particle: u32, axis: v128): v128 {
  const grain = grainAt(crack.source[particle]);
  let chosen = axis;
  let most: f32 = -1;
  for (let way: f32 = 1; way >= -1; way -= 1) {
    const normal = addProduct(axis, grain, splat(way * RAGGEDNESS));
    if (!chooseSides(crack, crack.body.particles.rest[particle], normal, false)) continue;
    const load = loadAhead(crack, loads);
    if (load <= PREFERENCE * most) continue;
    most = load;
    chosen = normal;
  }
  return chosen;
}
