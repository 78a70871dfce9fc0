/** One link of a rope's chains at a time, by its slot: 4 × its row + its lane. A rope's links run as its springs do. */
import { MIN_SLID_LINK } from '../../../tolerances/solve';
import { BodyRecord } from '../../layout/body';
import { ChainRow } from '../../layout/chains';
import { sub } from '../../math/vector';
import { NONE } from '../../memory';

/** From a link's slot to that of the next link. */
export const NEXT: u32 = 4;

// @inline
function addressOf(body: BodyRecord, link: u32): usize {
  return changetype<usize>(body.chains.rows[link >> 2]) + (link & 3) * sizeof<f32>();
}

// @inline
export function isLink(body: BodyRecord, link: u32): bool {
  return link < 4 * body.chains.rowCount && body.chains.springs[link] !== NONE;
}

/** The particle at which it starts. The slot after a chain's last link has the last particle. */
export function startOf(body: BodyRecord, link: u32): u32 {
  const address = load<usize>(addressOf(body, link), offsetof<ChainRow>('particles'));
  return u32((address - body.particles.position.addressOf(0)) / sizeof<v128>());
}

export function spanOf(body: BodyRecord, link: u32): v128 {
  const position = body.particles.position;
  return sub(position[startOf(body, link + NEXT)], position[startOf(body, link)]);
}

/** In the last substep, in N. */
// @inline
export function tensionOf(body: BodyRecord, link: u32): f32 {
  return load<f32>(addressOf(body, link), offsetof<ChainRow>('tension'));
}

/** Its rest length when neither end has slid, in m. */
// @inline
export function homeLengthOf(body: BodyRecord, link: u32): f32 {
  return body.topology.springRestLength[body.chains.springs[link]];
}

/** The rest length of a spring that has `homeLength` when neither end has slid, in m. A winch can take in what has slid. */
export function slidLength(body: BodyRecord, spring: u32, homeLength: f32): f32 {
  const slid = body.particles.slid;
  const ends = body.topology.springEnds;
  const gained = slid[ends[2 * spring + 1]] - slid[ends[2 * spring]];
  return max<f32>(homeLength + gained, MIN_SLID_LINK * homeLength);
}

export function restLengthOf(body: BodyRecord, link: u32): f32 {
  return slidLength(body, body.chains.springs[link], homeLengthOf(body, link));
}

/** The rest length that the chains solve with. */
// @inline
export function solvedLengthAt(body: BodyRecord, link: u32): usize {
  return addressOf(body, link) + offsetof<ChainRow>('restLength');
}

export function hasSlid(body: BodyRecord): bool {
  for (let p: u32 = 0; p < body.particles.count; p++) if (body.particles.slid[p] !== 0) return true;
  return false;
}
