/** Groups a body's particles into patches of sixteen, and keeps the patches' boxes up to date. */
import { PATCH_SPLIT_SLOPE } from '../../tolerances/self-collide';
import { BodyRecord } from '../layout/body';
import { ContactPair } from '../layout/contact-pair';
import { bytesOfPatches, Cluster, clusterOf, particlesIn, Patch, patchAt, Patches } from '../layout/patches';
import { xs, ys, zs } from '../math/lanes';
import { indexOf, itemOf, rowsToSplit, split } from '../math/select';
import { add, addProduct, greater, lesser, splat, sub, turn, zero } from '../math/vector';
import { growList, growRows, List, Rows, skip } from '../memory';
import { widest } from './bounds';
import { reachOf, radiusOf } from './radii';

const CLUSTER_SIZE: u32 = 4;
const PATCH_SIZE: u32 = 16;

function addPatch(body: BodyRecord, patches: Patches, particles: List<v128>, count: u32): void {
  patches.rows = growList(body, patches.rows, bytesOfPatches(patches.count + 1));
  const patch = patchAt(patches, patches.count++);
  const reaches = changetype<List<f32>>(changetype<usize>(patch) + offsetof<Patch>('reaches'));
  patch.reaches = zero();
  patch.reach = 0;
  patch.restLower = patch.restUpper = body.particles.rest[indexOf(particles[0])];
  patch.neighbours = 0;
  patch.clusterCount = (count + CLUSTER_SIZE - 1) / CLUSTER_SIZE;
  for (let i: u32 = 0; i < PATCH_SIZE; i++) {
    const cluster = clusterOf(patch, i >> 2);
    const radii = changetype<List<f32>>(changetype<usize>(cluster) + offsetof<Cluster>('radius'));
    const p = indexOf(particles[min(i, count - 1)]);
    particlesIn(cluster)[i & 3] = p;
    patch.restLower = lesser(patch.restLower, body.particles.rest[p]);
    patch.restUpper = greater(patch.restUpper, body.particles.rest[p]);
    radii[i & 3] = i < count ? radiusOf(body, p) : f32.NaN;
    reaches[i >> 2] = max<f32>(reaches[i >> 2], reachOf(body, p));
    patch.reach = max<f32>(patch.reach, reaches[i >> 2]);
  }
}

/** Halves the particles along their longest axis until each part is a cluster. Only the last cluster is not full. */
function halve(particles: List<v128>, count: u32, work: List<v128>): void {
  if (count <= CLUSTER_SIZE) return;
  const unit = count > PATCH_SIZE ? PATCH_SIZE : CLUSTER_SIZE;
  const cut = ((count + 2 * unit - 1) / (2 * unit)) * unit;
  split(particles, count, cut, work);
  halve(particles, cut, work);
  halve(skip(particles, cut), count - cut, work);
}

function build(body: BodyRecord, patches: Patches): void {
  const contact = body.contact;
  const piece = body.topology.piece;
  const pieces = body.topology.pieceCount;
  const sorted = changetype<List<v128>>(
    (contact.spare = growRows(body, contact.spare, rowsToSplit(contact.vertexCount))),
  );
  // A counting sort by piece, after which `ends[i]` is where piece i ends.
  const ends = (contact.places = growList(body, contact.places, pieces + 1));
  ends.fillBytes(0, pieces + 1);
  for (let i: u32 = 0; i < contact.vertexCount; i++) ends[piece[contact.vertices[i]] + 1] += 1;
  for (let i: u32 = 1; i < pieces; i++) ends[i] += ends[i - 1];
  for (let i: u32 = 0; i < contact.vertexCount; i++) {
    const p = contact.vertices[i];
    const rest = body.particles.rest[p];
    sorted[ends[piece[p]]] = itemOf(
      addProduct(rest, add(turn(rest), turn(turn(rest))), splat(PATCH_SPLIT_SLOPE)),
      p,
    );
    ends[piece[p]] += 1;
  }
  patches.count = patches.neighbourCount = 0;
  patches.tableRows = CLUSTER_SIZE;
  patches.tables = growList(body, patches.tables, CLUSTER_SIZE);
  patches.revision = contact.revision;
  patches.thickness = body.params.thickness;
  for (let i: u32 = 0, start: u32 = 0; i < pieces; start = ends[i++]) {
    halve(skip(sorted, start), ends[i] - start, skip(sorted, contact.vertexCount));
    for (let at = start; at < ends[i]; at += PATCH_SIZE)
      addPatch(body, patches, skip(sorted, at), min(PATCH_SIZE, ends[i] - at));
  }
}

/** The body's patches, built again if its cells or its thickness have changed. */
export function patchesOf(body: BodyRecord): Patches {
  const contact = body.contact;
  if (!contact.patches) contact.patches = growRows(body, changetype<Rows<Patches>>(0), 1)[0];
  const patches = contact.patches;
  if (patches.revision !== contact.revision || patches.thickness !== body.params.thickness)
    build(body, patches);
  return patches;
}

// @inline
function least(a: v128, b: v128, c: v128, d: v128): v128 {
  return lesser(lesser(a, b), lesser(c, d));
}

// @inline
function most(a: v128, b: v128, c: v128, d: v128): v128 {
  return greater(greater(a, b), greater(c, d));
}

/** Copies the particles' positions to the clusters, fits the boxes, and sets the pair's `motion`. */
// @inline
function fit(pair: ContactPair, patches: Patches, isFirst: bool): void {
  const position = pair.owner.particles.position;
  const previous = pair.owner.particles.previous;
  const boxes = pair.owner.contact.childBoxes;
  let leastOfAll = splat(f32.MAX_VALUE);
  let mostOfAll = splat(-f32.MAX_VALUE);
  for (let i: u32 = 0, count = patches.count; i < count; i++) {
    const patch = patchAt(patches, i);
    let leastMove = splat(f32.MAX_VALUE);
    let mostMove = splat(-f32.MAX_VALUE);
    for (let k: u32 = 0; k < 4; k++) {
      const cluster = clusterOf(patch, k);
      const p = particlesIn(cluster)[0];
      const q = particlesIn(cluster)[1];
      const r = particlesIn(cluster)[2];
      const s = particlesIn(cluster)[3];
      const a = position[p];
      const b = position[q];
      const c = position[r];
      const d = position[s];
      let moveA = sub(a, previous[p]);
      let moveB = sub(b, previous[q]);
      let moveC = sub(c, previous[r]);
      let moveD = sub(d, previous[s]);
      leastMove = lesser(leastMove, least(moveA, moveB, moveC, moveD));
      mostMove = greater(mostMove, most(moveA, moveB, moveC, moveD));
      if (!isFirst) {
        // Contact has moved the particles since the last fit, and that uses up margins too.
        moveA = sub(a, cluster.a);
        moveB = sub(b, cluster.b);
        moveC = sub(c, cluster.c);
        moveD = sub(d, cluster.d);
        leastMove = lesser(leastMove, least(moveA, moveB, moveC, moveD));
        mostMove = greater(mostMove, most(moveA, moveB, moveC, moveD));
      }
      cluster.a = a;
      cluster.b = b;
      cluster.c = c;
      cluster.d = d;
      cluster.x = xs(a, b, c, d);
      cluster.y = ys(a, b, c, d);
      cluster.z = zs(a, b, c, d);
      boxes[k].lower = least(a, b, c, d);
      boxes[k].upper = most(a, b, c, d);
    }
    patch.leastMove = leastMove;
    patch.mostMove = mostMove;
    leastOfAll = lesser(leastOfAll, leastMove);
    mostOfAll = greater(mostOfAll, mostMove);
    const a = boxes[0].lower;
    const b = boxes[1].lower;
    const c = boxes[2].lower;
    const d = boxes[3].lower;
    patch.lower = least(a, b, c, d);
    patch.lowerX = xs(a, b, c, d);
    patch.lowerY = ys(a, b, c, d);
    patch.lowerZ = zs(a, b, c, d);
    const e = boxes[0].upper;
    const f = boxes[1].upper;
    const g = boxes[2].upper;
    const h = boxes[3].upper;
    patch.upper = most(e, f, g, h);
    patch.upperX = xs(e, f, g, h);
    patch.upperY = ys(e, f, g, h);
    patch.upperZ = zs(e, f, g, h);
  }
  pair.motion = widest(leastOfAll, mostOfAll, leastOfAll, mostOfAll);
}

/** Brings the patches up to date. The first fit of a tick reads nothing of the fits before it, so none of this is state. */
export function fitPatches(pair: ContactPair, isFirst: bool): void {
  const contact = pair.owner.contact;
  contact.childBoxes = growRows(pair.owner, contact.childBoxes, 4);
  if (isFirst) fit(pair, patchesOf(pair.owner), true);
  else fit(pair, contact.patches, false);
}
