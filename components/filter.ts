/** Collision filtering. Two entities collide only if each one's `layer` shares a bit with the other's `mask`. */
import { Accept, setting, Stale } from './schema.js';
import type { Component } from './schema.js';

export const Filter = {
  layer: setting(Accept.bits, { default: 1, stale: Stale.nothing }),
  mask: setting(Accept.bits, { default: 0xffffffff, stale: Stale.nothing }),
} satisfies Component;
