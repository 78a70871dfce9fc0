/** Checks what `settle()` is given. */
import { BODIES } from '../../systems/runtime/queries.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { BodyHandle } from '../handles/body.js';
import { inside } from '../handles/handle.js';
import { fields, number, optionals, parse, refusal, such } from '../validate.js';

const DEFAULT_SECONDS = 10;

const settleDef = fields(
  optionals({ seconds: number(0, 1e3), bodies: such<unknown[]>('an array of bodies', Array.isArray) }),
);

export function readSettleDef(state: State, def: unknown): { bodies: readonly BodyState[]; seconds: number } {
  const { bodies, seconds = DEFAULT_SECONDS } = parse(settleDef, def, 'settle');
  if (!bodies) return { bodies: state.entities.query(BODIES), seconds };
  const found = Array.from(bodies, (body, i) => {
    const own = body instanceof BodyHandle ? body[inside]('settle') : undefined;
    if (own?.[0] !== state) throw refusal('settle', `bodies[${i}]`, 'a body of this simulation', body);
    return own[1];
  });
  return { bodies: found, seconds };
}
