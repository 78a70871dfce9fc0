/** Puts a game's own systems into the schedule. */
import type { Stage, State } from '../systems/runtime/state.js';
import { exposeElements } from './components.js';
import type { Simulation, System } from './types/simulation.js';
import { callback, fields, oneOf, parse, such } from './validate.js';

/** A system may be an object of the game's own class, so fields besides `name` and `run` are its own business. */
export function addGameSystem(state: State, simulation: Simulation, system: System, at: unknown): () => void {
  const { scheduling } = state;
  const names = scheduling.stages.map(({ name }) => name);
  parse(
    such('an object with name and run', (value) => typeof value === 'object' && value !== null),
    system,
    'addSystem',
    'system',
  );
  const unused = such<string>(
    'a name that no other system has',
    (value) => typeof value === 'string' && value !== '' && !names.includes(value),
  );
  const name = parse(unused, system.name, 'addSystem', 'system.name');
  parse(callback(), system.run, 'addSystem', 'system.run');
  const { after } = parse(fields({ after: oneOf(...names) }), at, 'addSystem', 'at');
  // Not in the middle of a tick, where the system would first ask for them.
  exposeElements(state);

  let active = true;
  const stage: Stage = {
    name,
    kernels: [],
    run: (dt) => void (active && simulation.alive && system.run(simulation, dt)),
  };
  let index = names.indexOf(after) + 1;
  // Systems that are added after the same built-in one run in the order in which they were added.
  if (!scheduling.stages[index - 1].run) while (scheduling.stages[index]?.run) index++;
  scheduling.stages = scheduling.stages.toSpliced(index, 0, stage);
  return () => {
    active = false;
    scheduling.stages = scheduling.stages.filter((other) => other !== stage);
  };
}
