/** Three sheets whose corners rise with the low, middle and high parts of a sound. */
import { fabrics } from '../src/index.js';
import { beatLevels } from './beat.js';
import { clip } from './props.js';
import { square } from './meshes.js';
import { BLUE, CORAL, IRON, TEAL } from './palette.js';
import type { SceneDef } from './stage.js';

const POINTS = 32;
const CORNERS = [0, POINTS - 1, POINTS * POINTS - 1, POINTS * (POINTS - 1)];
const BANDS = [
  { name: 'bass', color: CORAL },
  { name: 'middle', color: TEAL },
  { name: 'treble', color: BLUE },
];
/** How far full loudness lifts a corner, in m. */
const LIFT = 0.42;
/** How fast a corner follows the sound, in 1/s. */
const RESPONSE = 11;

/** The playground replaces `levels` with real audio. It gives the loudness of each band from 0 to 1. */
export interface AudioInput {
  levels(time: number): number[];
}

export const audio: SceneDef<AudioInput> = {
  name: 'audio',
  title: 'Audio',
  hint: 'Play the beat, drop a sound file here, or use the microphone.',
  view: { center: [0.08, 0.5, 0], size: [4.7, 2.1], azimuth: 10, elevation: 16 },
  uprightView: { center: [0.3, 0.5, 0], size: [2.6, 3.4], azimuth: 76, elevation: 35 },
  build(stage) {
    const input: AudioInput = { levels: beatLevels };
    BANDS.forEach(({ name, color }, band) => {
      const x = 1.35 * (band - 1);
      const sheet = stage.cloth(
        name,
        {
          mesh: square(1.1, POINTS),
          position: [x, 0.6, 0],
          fabric: { ...fabrics.silk, density: 0.15, flexuralRigidity: 1e-4 },
        },
        { color, glossy: true },
      );
      stage.labels.push({ text: name, at: [x, 0, -0.75] });
      const corners = CORNERS.map((vertex) => clip(stage, sheet, vertex));
      // The corners move inwards to their posts, so that the sheet has slack.
      const homes = corners.map(({ position }) => ({ x: x + 0.9 * (position.x - x), z: 0.9 * position.z }));
      for (const home of homes) stage.rod([home.x, 0, home.z], [home.x, 1.08, home.z], 0.007, IRON);

      let last = 0;
      stage.script((time) => {
        const share = Math.min(1, RESPONSE * Math.max(0, time - last));
        const height = 0.6 + LIFT * input.levels((last = time))[band];
        corners.forEach((corner, i) => {
          const now = corner.position;
          const toward = (from: number, to: number): number => from + share * (to - from);
          corner.moveTo([toward(now.x, homes[i].x), toward(now.y, height), toward(now.z, homes[i].z)]);
        });
      });
    });
    return input;
  },
};
