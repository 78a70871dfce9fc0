/** Sums a tick's contacts into one report for each body and each thing that has pressed on it. */
import { ABSURD, REPORT_WIDTH } from '../../../components/enums';
import { BodyRecord } from '../layout/body';
import { contactPairsOf } from '../layout/contact-pair';
import { IslandRecord } from '../layout/island';
import {
  add,
  addProduct,
  div,
  dot,
  lane0,
  lane1,
  lane2,
  lane3,
  length,
  scale,
  splat,
  spread3,
  vector,
  xyz,
  zero,
} from '../math/vector';
import { growList, skip } from '../memory';

export function reserveContactReports(body: BodyRecord, count: u32): void {
  body.contact.reports = growList(body, body.contact.reports, count * REPORT_WIDTH);
  body.contact.reportCount = count;
}

/** The sums are as in a Load, from the origin of `frame`. `force` is all that the body has received, in N. */
function report(
  body: BodyRecord,
  other: u32,
  frame: BodyRecord,
  points: v128,
  normals: v128,
  force: v128,
): void {
  const point = div(points, spread3(points));
  const size = length(normals);
  // Contacts from all sides may cancel.
  const normal = size > 1e-15 ? scale(normals, 1 / size) : vector(0, 1, 0);
  if (!(lane3(points) > 0 && length(point) + length(force) + size < <f32>ABSURD)) return;
  reserveContactReports(body, body.contact.reportCount + 1);
  const row = skip(body.contact.reports, (body.contact.reportCount - 1) * REPORT_WIDTH);
  row[0] = other;
  row[1] = frame.particles.originX + lane0(point);
  row[2] = frame.particles.originY + lane1(point);
  row[3] = frame.particles.originZ + lane2(point);
  row[4] = lane0(normal);
  row[5] = lane1(normal);
  row[6] = lane2(normal);
  row[7] = max<f32>(0, dot(force, normal));
}

/** The pairs that a body has with one newer body are side by side. */
function reportPairsOf(body: BodyRecord, toForce: f32): void {
  const pairs = contactPairsOf(body.contact);
  for (let k: u32 = 0; k < body.contact.pairCount;) {
    const other = pairs[k].first === body ? pairs[k].second : pairs[k].first;
    let points = zero();
    let normals = zero();
    let force = zero();
    for (; k < body.contact.pairCount; k++) {
      const pair = pairs[k];
      const isFirst = pair.first === body;
      if ((isFirst ? pair.second : pair.first) !== other) break;
      const sign: f32 = isFirst ? 1 : -1;
      points = add(
        points,
        isFirst ? pair.loadPoint : addProduct(pair.loadPoint, xyz(pair.offset), spread3(pair.loadPoint)),
      );
      normals = addProduct(normals, pair.loadNormal, splat(sign));
      force = addProduct(force, pair.impulse, splat(sign * toForce));
    }
    if (other === body) continue;
    report(body, other.contact.serial, body, points, normals, force);
    report(other, body.contact.serial, body, points, f32x4.neg(normals), f32x4.neg(force));
  }
}

export function reportContacts(island: IslandRecord): void {
  // The sums are of impulses times the substep.
  const toForce: f32 = 1 / (island.step * island.step * f32(island.substeps));
  for (let i: u32 = 0; i < island.bodyCount; i++) island.bodies[i].contact.reportCount = 0;
  for (let i: u32 = 0; i < island.pairCount; i++) {
    const pair = island.pairs[i];
    report(pair.body, pair.serial, pair.body, pair.loadPoint, pair.loadNormal, scale(pair.impulse, -toForce));
  }
  for (let i: u32 = 0; i < island.bodyCount; i++) reportPairsOf(island.bodies[i], toForce);
}
