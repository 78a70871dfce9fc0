/** What level of detail and a proxy save, and what a deforming collider costs, through the bindings with no GPU. */
import { CAPE_DEF, KILT_DEF } from '../../playground/extras/knight-clothes.js';
import { costsOf, dressed, KNIGHTS, RENDERERS, undressed } from '../against/characters.js';
import { addElevenCapsules, type Dress } from '../against/parade.js';
import { type Figure, ratio } from '../figure.js';

const onMesh: Dress = (billow, knight) => {
  billow.addCollider(knight.mesh, { shape: 'mesh', friction: 0.1 });
  billow.addCloth(knight.cape(), CAPE_DEF);
  billow.addCloth(knight.kilt(), KILT_DEF);
};

const fineCape =
  (points?: number): Dress =>
  async (billow, knight) => {
    const cape = knight.cape([99, 99]);
    addElevenCapsules(billow, knight);
    billow.addCloth(cape, {
      ...CAPE_DEF,
      proxy: points ? await billow.createProxy(cape, { points }) : undefined,
    });
  };

function costsIn(
  renderer: keyof typeof RENDERERS,
  dresses: Dress[],
  knights: number,
  looksAway?: boolean,
): Promise<number[]> {
  const [parade, entry] = RENDERERS[renderer];
  return costsOf(
    dresses.map((dress) => parade(entry, knights, dress, looksAway)),
    knights,
  );
}

async function levelsIn(renderer: keyof typeof RENDERERS, name: string): Promise<Figure[]> {
  const far = dressed({ lod: { distance: 1 } });
  const coarse = dressed({ lod: { distance: Infinity, near: 1 } });
  const [full, seen, fewest] = await costsIn(renderer, [undressed, dressed(), far, coarse], KNIGHTS);
  const away = dressed({ lod: { distance: Infinity, offScreen: true } });
  const [unseen] = await costsIn(renderer, [undressed, away], KNIGHTS, true);
  return [
    ratio(`A dressed character in ${name}: faded out, over simulated`, seen, full, { most: 0.06 }),
    ratio('The same, out of view', unseen, full, { most: 0.03 }),
    ratio('The same, simulated with the fewest substeps', fewest, full),
  ];
}

export async function measure(): Promise<Figure[]> {
  const levels = [...(await levelsIn('babylon', 'Babylon')), ...(await levelsIn('three', 'three.js'))];
  const [full, mesh] = await costsIn('babylon', [undressed, dressed(), onMesh], 2);
  const bare: Dress = (_, knight) => knight.cape([99, 99]);
  const [whole, carried] = await costsIn('babylon', [bare, fineCape(), fineCape(300)], 1);
  return [
    ...levels,
    ratio('A dressed character: on its skinned mesh, over on eleven capsules', mesh, full),
    ratio('A 10,000-vertex cape: on a 300-point proxy, over whole', carried, whole, { most: 0.25 }),
  ];
}
