/** Finds where a taut rope bends round a collider. */
import { Shape } from '../../../../components/enums';
import { SLIDING_CLEARANCE } from '../../../tolerances/collide';
import {
  MAX_COASTING_FLOW,
  MIN_SLID_LINK,
  MIN_SLID_WRAP_TURN,
  MIN_WRAP_ACCELERATION,
  MIN_WRAP_TURN,
} from '../../../tolerances/solve';
import { localMotion, localPosition, setFrame, toBody } from '../../collide/frame';
import { distanceOf } from '../../collide/shapes';
import { emptyCache, probe, sweepPoint } from '../../collide/sweep';
import { BodyRecord } from '../../layout/body';
import { PairRecord } from '../../layout/collider';
import { IslandRecord } from '../../layout/island';
import { Wrap } from '../../layout/sliding';
import { squaredToBox } from '../../math/box';
import { add, addProduct, clamp, dot, length, normalize, scale, splat, sub } from '../../math/vector';
import { growList, growRows } from '../../memory';
import { homeLengthOf, isLink, NEXT, restLengthOf, spanOf, startOf, tensionOf } from './links';

/** By which the rope turns at the start of a link, in rad: 4 atan t, for t = tan ¼θ, to within 1%. */
export function turnAt(body: BodyRecord, link: u32): f32 {
  const from = normalize(spanOf(body, link - NEXT));
  const to = normalize(spanOf(body, link));
  const t = length(sub(to, from)) / (2 + length(add(to, from)));
  return (4 * t) / (1 + 0.28 * t * t);
}

/** Whether the particle at the start of a link may change its place in the material. */
export function maySlide(body: BodyRecord, link: u32): bool {
  if (!(isLink(body, link) && isLink(body, link - NEXT))) return false;
  const p = startOf(body, link);
  return body.particles.inverseMass[p] > 0 && !body.sliding.isTied[p];
}

function isBehind(pair: PairRecord, from: v128, point: v128): bool {
  const local = localPosition(pair, point);
  const motion = sub(local, localPosition(pair, from));
  const gap = SLIDING_CLEARANCE * pair.thickness;
  return distanceOf(sweepPoint(pair.collider, emptyCache(pair), local, motion, gap, 0)) < 0;
}

/** Whether a point on a link is behind a collider's surface, as seen from both ends. That finds the inside of a shell too. */
export function isSunk(island: IslandRecord, body: BodyRecord, link: u32, point: v128, substep: u32): bool {
  const position = body.particles.position;
  for (let i: u32 = 0; i < island.pairCount; i++) {
    const pair = island.pairs[i];
    if (pair.body !== body) continue;
    setFrame(pair, substep, island.substeps);
    if (squaredToBox(point, pair.lower, pair.upper) > 0) continue;
    const from = position[startOf(body, link)];
    if (isBehind(pair, from, point) && isBehind(pair, position[startOf(body, link + NEXT)], point))
      return true;
  }
  return false;
}

/** The friction of the nearest collider within `range` of a particle, or −1. No rope bends round a plane. */
function frictionNear(island: IslandRecord, body: BodyRecord, p: u32, range: f32, substep: u32): f32 {
  const position = body.particles.position[p];
  let friction: f32 = -1;
  for (let i: u32 = 0; i < island.pairCount; i++) {
    const pair = island.pairs[i];
    if (pair.body !== body || pair.collider.shape === Shape.plane) continue;
    setFrame(pair, substep, island.substeps);
    if (squaredToBox(position, pair.lower, pair.upper) > range * range) continue;
    const distance = distanceOf(probe(pair.collider, emptyCache(pair), localPosition(pair, position), range));
    if (!(distance < range)) continue;
    range = distance;
    friction = pair.friction;
    const passing = toBody(pair, localMotion(pair, position, position));
    body.sliding.surfaceVelocity = growList(body, body.sliding.surfaceVelocity, body.particles.count);
    body.sliding.surfaceVelocity[p] = pair.dynamic
      ? body.particles.velocity[p]
      : scale(passing, -1 / island.step);
  }
  return friction;
}

/** μ θ at the start of a link, or −1 if the rope is not wrapped there. A link that lies on an edge is bent at both its ends. */
function gripAt(island: IslandRecord, body: BodyRecord, link: u32, substep: u32): f32 {
  if (!maySlide(body, link)) return -1;
  const p = startOf(body, link);
  const tension = max<f32>(tensionOf(body, link - NEXT), tensionOf(body, link));
  // Added mass outlasts a moment's slack, in which a running rope must not be stopped.
  if (!(tension > MIN_WRAP_ACCELERATION * body.particles.mass[p] || body.particles.addedMass[p] > 0))
    return -1;
  const turn = turnAt(body, link);
  if (!(turn > (body.particles.slid[p] === 0 ? MIN_WRAP_TURN : MIN_SLID_WRAP_TURN))) return -1;
  const friction = frictionNear(island, body, p, homeLengthOf(body, link) + body.params.thickness, substep);
  return friction < 0 ? -1 : friction * turn;
}

export function findWraps(island: IslandRecord, body: BodyRecord, substep: u32): void {
  const sliding = body.sliding;
  sliding.wrapCount = 0;
  for (let lane: u32 = 0; lane < 4; lane++) {
    for (let link = lane + NEXT; link < 4 * body.chains.rowCount; link += NEXT) {
      const grip = gripAt(island, body, link, substep);
      if (grip < 0) continue;
      if (sliding.wrapCount === 0 || sliding.wraps[sliding.wrapCount - 1].after !== link - NEXT) {
        sliding.wraps = growRows(body, sliding.wraps, sliding.wrapCount + 1);
        sliding.wraps[sliding.wrapCount].before = link - NEXT;
        sliding.wraps[sliding.wrapCount++].grip = 0;
      }
      sliding.wraps[sliding.wrapCount - 1].after = link;
      sliding.wraps[sliding.wrapCount - 1].grip += grip;
    }
  }
}

/** How fast a link gets longer, in m/s. */
function growthOf(body: BodyRecord, link: u32): f32 {
  const velocity = body.particles.velocity;
  return dot(
    sub(velocity[startOf(body, link + NEXT)], velocity[startOf(body, link)]),
    normalize(spanOf(body, link)),
  );
}

/** The flow that the rope's present speed would bring in a substep, in m. */
export function coastingFlow(body: BodyRecord, wrap: Wrap): f32 {
  return 0.5 * body.params.step * (growthOf(body, wrap.after) - growthOf(body, wrap.before));
}

/** The most that a link can give to a wrap in each substep, in m. */
function steadyFlowFrom(body: BodyRecord, link: u32): f32 {
  const home = homeLengthOf(body, link);
  return min<f32>(MAX_COASTING_FLOW * home, restLengthOf(body, link) - MIN_SLID_LINK * home);
}

/** Stops a wrap's particles from running along with the rope, as far as the flow can take over from them. */
export function holdWrap(body: BodyRecord, wrap: Wrap): void {
  const velocity = body.particles.velocity;
  const flow = coastingFlow(body, wrap);
  const least = min<f32>(0, -steadyFlowFrom(body, wrap.after) - flow) / body.params.step;
  const most = max<f32>(0, steadyFlowFrom(body, wrap.before) - flow) / body.params.step;
  for (let link = wrap.before + NEXT; link <= wrap.after; link += NEXT) {
    const p = startOf(body, link);
    const along = normalize(add(normalize(spanOf(body, link - NEXT)), normalize(spanOf(body, link))));
    const speed = dot(sub(velocity[p], body.sliding.surfaceVelocity[p]), along);
    const taken = clamp(speed, least, most);
    velocity[p] = addProduct(velocity[p], along, splat(-taken));
  }
}
