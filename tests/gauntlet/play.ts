/** Plays the scene of one seed: things fall on one another, things happen to them, and the laws watch every tick. */
import type { Engine } from '../rigid/world.js';
import { events } from './events.js';
import { laws } from './laws/index.js';
import { Scene, Violation, type Law } from './scene.js';
import { addScenery, drop, scenery, things } from './things.js';

export interface Failure {
  seed: number;
  law: string;
  message: string;
  /** Simulated, in s. */
  time: number;
  tickRate: number;
  story: string[];
}

/** Weights and loose sheets come up more often than the rest: most trouble is between the heavy and the light. */
const KINDS = [...Object.keys(things), 'weight', 'weight', 'weight', 'loose sheet', 'solid'];

/** Kinds that should catch one another, which chance alone would seldom bring together. */
const OPENINGS = [
  ['clothesline', 'bolas'],
  ['clothesline', 'pendulum'],
  ['trampoline', 'weight'],
  ['trampoline', 'solid'],
  ['loose sheet', 'weight'],
];

function improvise(scene: Scene): void {
  const { dice } = scene;
  if (dice.chance(0.6)) addScenery(scene, dice.entry(scenery)[0]);
  const opening = dice.chance(0.35) ? dice.pick(OPENINGS) : [];
  const count = dice.pick([2, 3, 3, 4]);
  for (let i = 0; i < count; i++) {
    drop(scene, opening[i] ?? dice.pick(KINDS));
    scene.run(dice.between(0.3, 1.6));
    if (!dice.chance(0.35)) continue;
    const [, event] = dice.entry(events);
    const suited = scene.things.filter(event.suits);
    if (suited.length) event.happen(scene, dice.pick(suited));
    scene.run(dice.between(0.2, 0.8));
  }
  // Waiting for rest costs several times as much as all that comes before.
  if (dice.chance(0.25)) scene.leaveAlone();
  else scene.run(1.5);
}

/** Returns the first law that is broken. An error of the library's counts as one. */
export function play(
  seed: number,
  script: (scene: Scene) => void = improvise,
  watching: Record<string, Law> = laws,
  engine?: Engine,
): Failure | undefined {
  const scene = new Scene(seed, watching, engine);
  const { simulation, tickRate, story } = scene;
  try {
    script(scene);
  } catch (error) {
    const [law, message] =
      error instanceof Violation ? [error.law, error.message] : ['error', (error as Error).stack!];
    return { seed, law, message, time: simulation.time, tickRate, story };
  } finally {
    scene.world?.dispose();
    simulation.dispose();
  }
}

export function report({ seed, law, message, time, tickRate, story }: Failure, file = 'gauntlet'): string {
  return [
    `Seed ${seed} breaks "${law}" at ${time.toFixed(2)} s, at ${tickRate} ticks a second: ${message}`,
    ...story.map((sentence) => `  ${sentence}`),
    `To replay it: GAUNTLET_SEED=${seed} npx vitest run tests/gauntlet/${file}.test.ts`,
  ].join('\n');
}
