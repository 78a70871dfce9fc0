/** What a dressed character costs through Babylon, the binding included: a frame, less that of the same meshes unbound. */
import * as current from '../../dist/src/babylon/index.js';
import { LOOP_DURATION } from '../../playground/extras/knight-animation.js';
import { CAPE_DEF, createCape, createKilt, KILT_DEF } from '../../playground/extras/knight-clothes.js';
import { time } from '../timing.js';
import { addElevenCapsules, type Babylon, type Dress, startParade } from './parade.js';

/** They are out of step, so every frame has some who stand, sprint and spin. */
const KNIGHTS = 4;
const [WARM_UP, TURN] = [60, 10];
const FRAMES = (60 * LOOP_DURATION) / KNIGHTS;

export const binding = current as unknown as Babylon;

export const undressed: Dress = (_, knight) => [createCape(knight), createKilt(knight)];

export const dressed =
  (options: object = {}): Dress =>
  (billow, knight) => {
    addElevenCapsules(billow, knight);
    billow.addCloth(createCape(knight), { ...CAPE_DEF, ...options });
    billow.addCloth(createKilt(knight), { ...KILT_DEF, ...options });
  };

/** In ms a knight, as a mean over his whole animation, for each but the first, whose cost is taken off the others'. */
export async function costsOf(sides: [Babylon, Dress][], knights: number = KNIGHTS): Promise<number[]> {
  const frames: (() => void)[] = [];
  for (const [build, dress] of sides) frames.push(await startParade(build, knights, dress));
  const totals = frames.map(() => 0);
  for (let done = -WARM_UP; done < FRAMES; done += TURN)
    frames.forEach((frame, side) => {
      for (let i = 0; i < TURN; i++) totals[side] += time(frame) * +(done >= 0);
    });
  return totals.slice(1).map((total) => (total - totals[0]) / FRAMES / knights);
}

/** This build's cost, and then the earlier one's, which is always simulated. */
export async function raceCharacter(faded: boolean, entry: string): Promise<number[]> {
  const earlier: Babylon = await import(new URL('babylon/index.js', entry).href);
  return costsOf([
    [binding, undressed],
    [binding, dressed(faded ? { lod: { distance: 1 } } : {})],
    [earlier, dressed()],
  ]);
}
