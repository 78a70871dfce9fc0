/** Checks a call that sets a rope's length. */
import { BodyKind } from '../../components/enums.js';
import type { Side } from '../../components/winch.js';
import { MAX_ROPE_LENGTH, MIN_ROPE_LENGTH } from '../../kernels/tolerances/prepare.js';
import { endCell, restLengthOf, segmentLength } from '../../systems/bodies/winding.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { roomForCopies } from '../../systems/solve/tear/crack.js';
import { BillowError } from '../errors.js';
import { number, oneOf, parse } from '../validate.js';

const ropeLength = number(MIN_ROPE_LENGTH, MAX_ROPE_LENGTH);
const ropeEnd = oneOf('first', 'last');

/** Returns the end. */
export function checkWinch(state: State, body: BodyState, length: number, end: unknown, call: string): Side {
  const refuse = (reason: string): BillowError => new BillowError('invalid-value', `${call}: ${reason}`);
  const { topology } = body;
  const { mesh } = topology;
  if (mesh.kind !== BodyKind.rope)
    throw refuse(`only a rope has a length, and this is a ${BodyKind[mesh.kind]}`);
  parse(ropeLength, length, call, 'length');
  const side = parse(ropeEnd, end, call, 'end') === 'first' ? 0 : 1;
  if (topology.strands) throw refuse('this rope stands for bones, which fix its length');
  if (topology.skinAnchor)
    throw refuse('this rope follows a skin, which fixes its length; call setSkin(null) first');
  if (endCell(topology, side) < 0) throw refuse(`the piece with the ${String(end)} end has been removed`);
  const added = Math.floor(
    (length / state.tables.Body.restScale[3 * body.slot] - restLengthOf(topology)) / segmentLength(mesh, -1),
  );
  if (added > 0 && added > roomForCopies(state))
    throw new BillowError(
      'limit',
      `${call}: a length of ${length} m takes ${added} more particles, past limits.particles or limits.elements`,
    );
  return side;
}
