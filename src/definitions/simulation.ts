/** Checks the simulation's settings. */
import type { World } from 'bitecs';
import { SETTINGS } from '../../components/settings.js';
import type { Settings } from '../../components/settings.js';
import { isWorld } from '../../components/storage/bitecs-adapter.js';
import { limits } from '../limits.js';
import { fields, integer, optionals, such } from '../validate.js';
import { checksOf, defaultsOf } from './fields.js';

const DECLARED = Object.entries(SETTINGS).map(([name, field]) => ({ ...field, name }));

const options = checksOf<Settings>(DECLARED);
const world = such<World>('a bitECS world', isWorld);

export const simulationOptions = fields(optionals(options));
export const simulationDef = fields(optionals({ ...options, world, threads: integer(1, limits.threads) }));

export function defaultSettings(): Settings {
  return defaultsOf(DECLARED);
}
