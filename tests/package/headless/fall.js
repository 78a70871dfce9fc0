/** Prints how far a sheet falls in one second of vacuum. It is also type-checked against the installed types. */
import { createSimulation, grid } from 'billow-physics';

const simulation = createSimulation({ airDensity: 0 });
const mesh = grid({ u: [1, 0, 0], v: [0, 0, 1], points: [8, 8] });
const sheet = simulation.addCloth({ mesh, fabric: { damping: 0 } });
// Its record's accessors are named only by templates, which the build must see through.
const vertices = /** @type {const} */ ([
  [9, 0, 0],
  [10, 0, 0],
  [9, 1, 0],
  [9, 0, 1],
]);
simulation.addCollider({ shape: 'tetrahedron', vertices });
for (let tick = 0; tick < 60; tick++) simulation.step();
globalThis.console.log(-sheet.positions()[1]);
