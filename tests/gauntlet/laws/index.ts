/** What physics forbids. To add a law, add it here, and show in `laws.test.ts` that it can fail. */
import type { Law } from '../scene.js';
import { energy, finite } from './energy.js';
import { floor, solidity } from './overlap.js';
import { ropes, surfaces } from './passing.js';
import { rest } from './rest.js';

/** A tick that breaks several is charged to the first. */
export const laws: Record<string, Law> = { finite, energy, floor, solidity, surfaces, ropes, rest };
