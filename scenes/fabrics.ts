/** The fabric presets. A napkin on a round stand shows how each bends and shears, and a strip under a weight how it stretches. */
import { fabrics as presets } from '../src/index.js';
import { along, turn } from './maths.js';
import { square } from './meshes.js';
import { CREAM, GOLD, IRON, TEAL } from './palette.js';
import { curtain, rail } from './props.js';
import type { SceneDef, Stage } from './stage.js';
import type { Appearance, Triple } from './types.js';

const LOOKS: Record<keyof typeof presets, Appearance> = {
  silk: { color: '#c2306b', glossy: true },
  knit: { color: TEAL, threads: 36 },
  cotton: { pattern: 'gingham', repeat: [2, 2] },
  denim: { color: '#3a62a0', threads: 90 },
  rubber: { color: GOLD, glossy: true },
  leather: { color: '#96532c', glossy: true },
};

/** The distance between two fabrics, the height of the stands, and that of the rail, in m. */
const [SPACING, STAND, RAIL] = [0.46, 0.34, 1.1];
/** A strip's width and length, in m, and the mass that hangs from it, in kg. */
const [WIDTH, LENGTH, LOAD] = [0.26, 0.3, 1.5];

type Name = keyof typeof presets;

function addDrape(stage: Stage, name: Name, x: number): void {
  stage.collider({ shape: 'cylinder', radius: 0.07, height: 0.03, position: [x, STAND, 0] }, CREAM);
  stage.rod([x, 0, 0], [x, STAND, 0], 0.008, IRON);
  stage.rod([x, 0, 0], [x, 0.01, 0], 0.06, IRON);
  stage.cloth(
    name,
    {
      mesh: square(0.44, 39),
      fabric: { ...presets[name], thickness: 0.003 },
      // Contact by particles would round the folds of every fabric alike.
      selfCollision: false,
      position: [x, STAND + 0.05, 0],
      rotation: turn([0, 1, 0], 25),
    },
    LOOKS[name],
  );
}

function addStrip(stage: Stage, name: Name, x: number): void {
  const top: Triple = [x, RAIL - 0.014, 0.3];
  const fabric = { ...presets[name], internalDamping: 0.1 };
  const strip = curtain(
    stage,
    `${name}Strip`,
    { top, heading: 0, size: [WIDTH, LENGTH], points: [7, 8], fabric },
    LOOKS[name],
  );
  const position = along(top, [0, -LENGTH - 0.018, 0]);
  const weight = stage.collider(
    { shape: 'box', size: [WIDTH + 0.04, 0.036, 0.036], position, mass: LOAD, mask: 0 },
    IRON,
    true,
  );
  strip.pin(({ y }) => y < 1e-6 - LENGTH, weight);
}

export const fabrics: SceneDef = {
  name: 'fabrics',
  title: 'Fabrics',
  hint: 'Six presets, each draped and under the same weight. Pull them to feel the difference.',
  view: { center: [0, 0.52, 0], size: [3.15, 1.45], azimuth: 0, elevation: 12 },
  uprightView: { size: [3.3, 1.9], azimuth: 24, elevation: 16 },
  build(stage) {
    rail(stage, [-3 * SPACING - 0.2, RAIL, 0.3], [3 * SPACING + 0.2, RAIL, 0.3]);
    (Object.keys(LOOKS) as Name[]).forEach((name, i) => {
      const x = SPACING * (i - 2.5);
      addDrape(stage, name, x);
      addStrip(stage, name, x);
      stage.labels.push({ text: name, at: [x, -0.02, -0.16] });
    });
  },
};
