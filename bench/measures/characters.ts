/** What level of detail and a proxy save, and what a deforming collider costs, through Babylon's NullEngine. */
import { CAPE_DEF, createCape, createKilt, KILT_DEF } from '../../playground/extras/knight-clothes.js';
import { binding, costsOf, dressed, undressed } from '../against/characters.js';
import { addElevenCapsules, type Dress } from '../against/parade.js';
import { type Figure, ratio } from '../figure.js';

const hidden: Dress = (billow, knight) => {
  dressed({ lod: { distance: Infinity } })(billow, knight);
  for (const garment of knight.mesh.getChildMeshes()) garment.isVisible = false;
};

const onMesh: Dress = (billow, knight) => {
  billow.addCollider(knight.mesh, { shape: 'mesh', friction: 0.1 });
  billow.addCloth(createCape(knight), CAPE_DEF);
  billow.addCloth(createKilt(knight), KILT_DEF);
};

const fineCape =
  (points?: number): Dress =>
  async (billow, knight) => {
    const cape = createCape(knight, [99, 99]);
    addElevenCapsules(billow, knight);
    billow.addCloth(cape, {
      ...CAPE_DEF,
      proxy: points ? await billow.createProxy(cape, { points }) : undefined,
    });
  };

export async function measure(): Promise<Figure[]> {
  const costs = (dresses: Dress[], knights?: number): Promise<number[]> =>
    costsOf(
      dresses.map((dress) => [binding, dress]),
      knights,
    );
  const [full, far, unseen, mesh] = await costs([
    undressed,
    dressed(),
    dressed({ lod: { distance: 1 } }),
    hidden,
    onMesh,
  ]);
  const [whole, carried] = await costs(
    [(_, knight) => createCape(knight, [99, 99]), fineCape(), fineCape(300)],
    1,
  );
  return [
    ratio('A dressed character: faded out, over simulated', far, full),
    ratio('The same, with its clothes hidden', unseen, full),
    ratio('The same, simulated on its skinned mesh, over on eleven capsules', mesh, full),
    ratio('A 10,000-vertex cape: on a 300-point proxy, over whole', carried, whole, { most: 0.25 }),
  ];
}
