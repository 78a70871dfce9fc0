/** Reads the simulation's settings. */
import { $internal } from 'bitecs';
import type { World } from 'bitecs';
import type { Settings } from '../../systems/state.js';
import { limits } from '../limits.js';
import { fields, flag, integer, number, optionals, such, vector } from '../validate.js';

const options = {
  gravity: vector(-1e4, 1e4),
  airDensity: number(0, 1e4),
  tickRate: number(1, 1e4),
  substeps: integer(1, limits.substeps),
  iterations: integer(1, limits.iterations),
  sleeping: flag,
  profiling: flag,
};
const world = such<World>(
  'a bitECS world',
  (value) => typeof value === 'object' && value !== null && $internal in value,
);

export const simulationOptions = fields(optionals(options));
export const simulationDef = fields(optionals({ ...options, world, threads: integer(1, limits.threads) }));

export function defaultSettings(): Settings {
  return {
    gravity: [0, -9.81, 0],
    airDensity: 1.225,
    tickRate: 60,
    substeps: 10,
    iterations: 1,
    sleeping: true,
    profiling: false,
  };
}
