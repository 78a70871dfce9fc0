/** Checks the filters of rays and cuts. */
import * as v from 'valibot';
import { bits, fields } from '../validate.js';

const mask = v.optional(bits, -1);

export const cutFilter = fields({ mask });
