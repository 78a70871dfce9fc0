/** What a dressed character costs through a binding, the binding included: a frame, less that of the same meshes unbound. */
import * as babylon from '../../dist/src/babylon/index.js';
import * as three from '../../dist/src/three/index.js';
import { LOOP_DURATION } from '../../playground/extras/knight-animation.js';
import { CAPE_DEF, KILT_DEF } from '../../playground/extras/knight-clothes.js';
import { time } from '../timing.js';
import { addElevenCapsules, babylonParade, type Dress, type Entry, type Parade } from './parade.js';
import { threeParade } from './parade-three.js';

/** They are out of step, so every frame has some who stand, sprint and spin. */
export const KNIGHTS = 10;
/** In frames. The JavaScript engine takes that long to compile what runs once a frame. */
const [WARM_UP, TURN] = [300, 10];

export const RENDERERS: Record<'babylon' | 'three', [Parade, Entry]> = {
  babylon: [babylonParade, babylon as unknown as Entry],
  three: [threeParade, three as unknown as Entry],
};

export const undressed: Dress = (_, knight) => [knight.cape(), knight.kilt()];

export const dressed =
  (options: object = {}): Dress =>
  (billow, knight) => {
    addElevenCapsules(billow, knight);
    billow.addCloth(knight.cape(), { ...CAPE_DEF, ...options });
    billow.addCloth(knight.kilt(), { ...KILT_DEF, ...options });
  };

/** In ms a knight, as a mean over his whole animation, for each but the first, whose cost is taken off the others'. */
export async function costsOf(parades: Promise<() => void>[], knights: number): Promise<number[]> {
  const frames = await Promise.all(parades);
  const totals = frames.map(() => 0);
  const count = (60 * LOOP_DURATION) / knights;
  for (let done = -WARM_UP; done < count; done += TURN)
    frames.forEach((frame, side) => {
      for (let i = 0; i < TURN; i++) totals[side] += time(frame) * +(done >= 0);
    });
  return totals.slice(1).map((total) => (total - totals[0]) / count / knights);
}

/** This build's cost, and then the earlier one's, which is always simulated. */
export async function raceCharacter(name: string, entry: string): Promise<number[]> {
  const renderer = name.endsWith('three') ? 'three' : 'babylon';
  const [parade, current] = RENDERERS[renderer];
  const earlier: Entry = await import(new URL(`${renderer}/index.js`, entry).href);
  return costsOf(
    [
      parade(current, KNIGHTS, undressed),
      parade(current, KNIGHTS, dressed(name.startsWith('faded') ? { lod: { distance: 1 } } : {})),
      parade(earlier, KNIGHTS, dressed()),
    ],
    KNIGHTS,
  );
}
