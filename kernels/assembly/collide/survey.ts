/** Looks a body over for contact: how long its edges are, and where it is stretched so far that it must be snagged. */
import { reserveList, reserveRows, Rows } from '../memory';
import { BodyRecord } from '../records';
import { meanVelocity } from '../recovery';
import { add, dot, length, scale, sub, vector, zero } from '../vector';
import { BLOCK } from './blocks';
import { clamp } from './closest';
import { TouchRecord } from './records';

/** A snag is this many times the stretch at which a body starts to slip. A hard blow alone stays short of it. */
const SNAG: f32 = 5;

/** Makes room for a tick's work, since a substep cannot allocate. */
export function prepareTouch(body: BodyRecord): void {
  const count = body.particleCount;
  if (changetype<usize>(body.touch) === 0)
    body.touch = reserveRows(body, changetype<Rows<TouchRecord>>(0), 1)[0];
  const touch = body.touch;
  if (touch.capacity >= count) return;
  touch.capacity = count;
  touch.blocks = reserveList(body, touch.blocks, 2 * (count / BLOCK + 1));
  touch.snagged = reserveList(body, touch.snagged, count);
  touch.close = reserveList(body, touch.close, count);
  touch.closeParticles = reserveList(body, touch.closeParticles, count);
  touch.lifts = reserveList(body, touch.lifts, count);
  touch.gripped = reserveList(body, touch.gripped, count);
  touch.braces = reserveList(body, touch.braces, count);
  touch.braceNormals = reserveList(body, touch.braceNormals, count);
}

/** Past the cap, and past the tear ratio, so that what can tear does. */
function slipStretch(body: BodyRecord): f32 {
  return body.tearRatio > 0 ? 1.5 * body.tearRatio : clamp(1.2 * body.maxStretch, 1.3, 2.5);
}

export function surveyEdges(body: BodyRecord): void {
  const snagged = body.touch.snagged;
  const position = body.position;
  const rest = body.rest;
  const limit: f32 = slipStretch(body) * slipStretch(body);
  // A tiny edge is soon stretched many times over, and that means nothing.
  const least = (limit * body.restArea) / f32(body.triangleCount);
  body.touch.slipping = false;
  let longest: f32 = 0;
  snagged.fillBytes(0, body.particleCount);
  for (let e: u32 = 0, count = body.edgeCount; e < count; e++) {
    const edge = body.edges[e];
    const span = sub(position[edge.a], position[edge.b]);
    const squared = dot(span, span);
    if (squared > longest) longest = squared;
    if (!(squared > least)) continue;
    const atRest = sub(rest[edge.a], rest[edge.b]);
    const slipping = limit * dot(atRest, atRest);
    if (!(squared > slipping)) continue;
    body.touch.slipping = true;
    if (squared > SNAG * SNAG * max<f32>(slipping, least)) snagged[edge.a] = snagged[edge.b] = 1;
  }
  body.touch.longestEdge = sqrt<f32>(longest);
}

/** The mean velocity of the pins, which is what holds the body. */
export function pinVelocity(body: BodyRecord): v128 {
  let total = zero();
  for (let p: u32 = 0; p < body.particleCount; p++) if (body.pinned[p]) total = add(total, body.velocity[p]);
  return scale(total, 1 / f32(max<u32>(body.pinCount, 1)));
}

/** How fast something that moves at (x, y, z) passes the body as a whole, in m/s. */
export function passingSpeed(body: BodyRecord, x: f32, y: f32, z: f32): f32 {
  return length(sub(vector(x, y, z), meanVelocity(body)));
}
