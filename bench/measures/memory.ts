/** The memory a cloth particle takes, with its springs and entities. */
import { type Figure, figure } from '../figure.js';
import { memoryOfSheet } from './shared.js';

const perParticle = (points: number, count: number): number =>
  memoryOfSheet(points, count) / (count * points ** 2) / 1000;

export function measure(): Figure[] {
  return [
    figure('Memory a cloth particle', perParticle(64, 1), ' kB', { most: 3 }),
    figure('The same, in one cloth of 160 × 160', perParticle(160, 1), ' kB', { most: 1.2 }),
    figure('The same, in 100 cloths of one mesh of 24 × 24', perParticle(24, 100), ' kB', { most: 0.75 }),
  ];
}
