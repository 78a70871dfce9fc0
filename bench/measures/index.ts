/** The figures beside the workloads, by name. Each runs in a process of its own, and loads only there. */
import type { Figure } from '../figure.js';

export const measures = {
  'large-sheet': () => import('./large-sheet.js'),
  'default-tick': () => import('./default-tick.js'),
  flag: () => import('./flag.js'),
  tearing: () => import('./tearing.js'),
  scaling: () => import('./scaling.js'),
  tenfold: () => import('./tenfold.js'),
  garbage: () => import('./garbage.js'),
  adding: () => import('./adding.js'),
  resetting: () => import('./resetting.js'),
  events: () => import('./events.js'),
  memory: () => import('./memory.js'),
  growth: () => import('./growth.js'),
  sleeping: () => import('./sleeping.js'),
  snapshot: () => import('./snapshot.js'),
  'soft-body': () => import('./soft-body.js'),
  ropes: () => import('./ropes.js'),
  characters: () => import('./characters.js'),
  hair: () => import('./hair.js'),
  rigid: () => import('./rigid.js'),
  threads: () => import('./threads.js'),
} satisfies Record<string, () => Promise<{ measure(): Figure[] | Promise<Figure[]> }>>;

export type MeasureName = keyof typeof measures;
