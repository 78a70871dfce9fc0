/** Copies the contacts that a body remembers to and from a flat list, for snapshots. */
import { CONTACT_KEYS, CONTACT_VALUES } from '../../../components/enums';
import { BodyRecord } from '../layout/body';
import { ContactPair, contactPairsOf, meetsBySurface } from '../layout/contact-pair';
import { lane3, xyz } from '../math/vector';
import { growList, List, skip } from '../memory';
import { nextContact } from './contacts';
import { isPair, takePair } from './pairs';
import { isRemembered } from './warm-start';

/** Makes room in `packed` for this many contacts: first the keys of all, and then their values. */
export function reservePackedContacts(body: BodyRecord, count: u32): void {
  body.contact.packed = growList(body, body.contact.packed, count * (CONTACT_KEYS + CONTACT_VALUES));
}

/** Returns how many contacts the body remembers, and writes them if `total` is that number. */
function writeContacts(body: BodyRecord, total: u32): u32 {
  let count: u32 = 0;
  for (let k: u32 = 0; k < body.contact.pairCount; k++) {
    const pair = contactPairsOf(body.contact)[k];
    for (let i: u32 = 0; i < pair.contactCount && meetsBySurface(pair); i++) {
      const contact = pair.contacts[i];
      if (!isRemembered(contact) || count++ >= total) continue;
      const keys = skip(body.contact.packed, (count - 1) * CONTACT_KEYS);
      v128.store(keys.addressOf(0), contact.particles);
      keys[4] = pair.firstSerial;
      keys[5] = pair.secondSerial;
      keys[6] = pair.kind;
      const values = changetype<List<v128>>(
        skip(body.contact.packed, total * CONTACT_KEYS + (count - 1) * CONTACT_VALUES),
      );
      values[0] = contact.weights;
      values[1] = f32x4.replace_lane(contact.push, 3, pair.step);
      values[2] = contact.anchor;
    }
  }
  return count;
}

/** Fills `packed`, and returns how many contacts it has. */
export function packContacts(body: BodyRecord): u32 {
  const count = writeContacts(body, 0);
  if (count > 0) reservePackedContacts(body, count);
  return writeContacts(body, count);
}

/** Makes the body remember the contacts in `packed`. It must have no pairs. */
export function unpackContacts(body: BodyRecord, count: u32): void {
  const contact = body.contact;
  let pair = changetype<ContactPair>(0);
  for (let i: u32 = 0; i < count; i++) {
    const keys = skip(contact.packed, i * CONTACT_KEYS);
    const values = changetype<List<v128>>(skip(contact.packed, count * CONTACT_KEYS + i * CONTACT_VALUES));
    if (i === 0 || !isPair(pair, keys[4], keys[5], keys[6])) {
      contact.knownCount = contact.pairCount;
      pair = takePair(body, keys[4], keys[5], keys[6]);
      pair.owner = body;
      pair.step = lane3(values[1]);
    }
    const row = nextContact(pair);
    pair.contactCount++;
    row.particles = v128.load(keys.addressOf(0));
    row.weights = values[0];
    row.push = xyz(values[1]);
    row.anchor = xyz(values[2]);
  }
}
