/** The memory a cloth particle takes, with its springs and entities. */
import { type Figure, figure } from '../figure.js';
import { memoryOfSheet } from './shared.js';

const POINTS = 64;

export function measure(): Figure[] {
  return [figure('Memory a cloth particle', memoryOfSheet(POINTS) / POINTS ** 2 / 1000, ' kB', { most: 3 })];
}
