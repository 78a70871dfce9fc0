/** Checks the filters of rays and cuts. */
import * as v from 'valibot';
import { BodyHandle } from '../handles/body.js';
import { bits, fields, number, such } from '../validate.js';

const mask = v.optional(bits, -1);

export const cutFilter = fields({ mask });

export const rayFilter = fields({
  mask,
  maxDistance: v.optional(number(0, Infinity), Infinity),
  ignore: v.optional(
    such<unknown[]>(
      'an array of bodies',
      (list) => Array.isArray(list) && list.every((body) => body instanceof BodyHandle),
    ),
    [],
  ),
});
