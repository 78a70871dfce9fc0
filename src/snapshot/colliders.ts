/** What a collider has besides its rows. */
import { packCoupling, unpackCoupling, type Coupling } from '../../components/coupling.js';
import { Shape } from '../../components/enums.js';
import { LARGEST } from '../../components/schema.js';
import { setDeformation } from '../../systems/collide/deformation.js';
import {
  PAST_CONTACT_WIDTH,
  readPastContacts,
  writePastContacts,
} from '../../systems/collide/past-contacts.js';
import type { ColliderState } from '../../systems/runtime/records.js';
import {
  mergeColliderSettings,
  readColliderSettings,
  writeColliderSettings,
} from '../definitions/collider.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { readGeometry, storeGeometry } from './geometry.js';
import { asInput, doublesOf, isUnit, optionalFloats } from './lists.js';
import { sameSettings } from './rows.js';
import type { Part, Saved } from './saved.js';

function readCoupling(lists: Lists): Coupling {
  const coupling = unpackCoupling(doublesOf(lists, 'coupling', lists.get('coupling')!.length));
  requireValid(coupling !== undefined, 'coupling has the wrong length');
  const { frame, pose, end, gyration, linear, angular } = coupling;
  const isPosed = [frame, pose, end].every(({ rotation }) => isUnit(Float64Array.from(rotation), 0, 4));
  requireValid(
    isPosed && Math.min(...gyration) > 0 && linear.scale >= 1 && angular.scale >= 1,
    'coupling is out of range',
  );
  return coupling;
}

export const COLLIDER: Part<ColliderState, Saved> = {
  store(lists, { state, standalone }, collider) {
    storeGeometry(lists, state, collider, standalone);
    const contacts = readPastContacts(state, collider);
    if (collider.deformation) lists.set('mesh.deformed', collider.deformation.vertices);
    if (collider.coupling) lists.set('coupling', packCoupling(collider.coupling));
    if (contacts) lists.set('pastContacts', contacts);
  },
  read(lists, { state, tables }, { slot, existing }) {
    requireValid(
      tables.Collider.shape[slot] !== Shape.plane || isUnit(tables.Collider.normal, 3 * slot, 3),
      'Collider.normal is not of unit length',
    );
    const old = existing as ColliderState | undefined;
    const [geometry, known] = readGeometry(state, lists, old);
    const vertices =
      geometry.mesh &&
      optionalFloats(lists, 'mesh.deformed', LARGEST, 3 * geometry.mesh.positions.length)?.slice();
    const contacts = optionalFloats(lists, 'pastContacts', Number.MAX_VALUE)?.slice();
    requireValid((contacts?.length ?? 0) % PAST_CONTACT_WIDTH === 0, 'pastContacts has part of a contact');
    const coupling = lists.has('coupling') ? readCoupling(lists) : undefined;
    const isSame =
      old &&
      geometry.mesh === old.mesh &&
      geometry.heights === old.heights &&
      sameSettings(state.tables, old.slot, tables, slot, ['Collider', 'Filter']);
    const settings =
      !isSame &&
      asInput(() => {
        const { mesh, heights, ...read } = readColliderSettings(tables, slot, geometry);
        // Geometry that the simulation already has is not copied, and so keeps its cooked data.
        const [base, given] = known ? [{ mesh, heights }, read] : [{}, { ...read, mesh, heights }];
        return mergeColliderSettings(base, given, 'restore');
      });
    return (collider) => {
      if (settings) writeColliderSettings(state, collider, settings);
      setDeformation(state, collider, vertices && { vertices });
      writePastContacts(state, collider, contacts);
      collider.coupling = coupling;
    };
  },
};
