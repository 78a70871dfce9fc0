import { getAllEntities } from 'bitecs';
import { expect, test } from 'vitest';
import { openScene, scenes } from '../../scenes/index.js';
import { checkFinite } from '../support/observe.js';
import { checkTopology } from '../support/topology.js';
import { mebibytes, objectBytes } from './measure.js';

test('ten simulated minutes of the showcase leave it finite, and memory does not grow', () => {
  const { stage } = openScene(scenes.showcase);
  const { simulation } = stage;
  let faults = 0;
  simulation.on('fault', () => faults++);
  const minutes = Array.from({ length: 10 }, (_, minute) => {
    stage.run(60);
    checkFinite(simulation);
    const [heap, objects] = [simulation.stats.memory, objectBytes()];
    process.stdout.write(
      `Minute ${minute + 1}: ${mebibytes(heap)} of WebAssembly memory, ${mebibytes(objects)} of objects\n`,
    );
    return { heap, objects, entities: getAllEntities(simulation.world).length };
  });
  for (const body of simulation.bodies) checkTopology(body);
  const [settled, last] = [minutes[1], minutes[9]];
  expect(faults).toBe(0);
  expect(last.entities).toBe(settled.entities);
  expect(last.heap).toBe(settled.heap);
  // 1 MiB in these eight minutes is 36 bytes a tick: less than any one object.
  expect(last.objects - settled.objects).toBeLessThan(2 ** 20);
});
