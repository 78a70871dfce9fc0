/** Checks a snapshot's attachments, which are wholly in its tables. */
import { attachmentOptions, readAttachmentSettings } from '../definitions/attachment.js';
import { parse } from '../validate.js';
import { requireValid } from './container.js';
import { asInput } from './lists.js';
import type { Reading, Saved } from './saved.js';

function checkEnd({ tables }: Reading, at: number, target: Saved | undefined): void {
  const place = tables.Attachment.places.subarray(4 * at, 4 * at + 4);
  if (!target?.body) {
    const isFrame = target?.kind === 'anchor' || target?.kind === 'collider';
    return requireValid(isFrame && place[3] === 0, 'Attachment.targets has one that nothing can be tied to');
  }
  const { cellStride } = target.body.mesh;
  const total = place.reduce((sum, weight) => sum + weight);
  requireValid(
    Math.abs(total - 1) < 1e-6 && place.every((weight, k) => weight === 0 || (weight > 0 && k < cellStride)),
    'Attachment.places has weights that fit no cell',
  );
}

/** An existing attachment is kept only if it is tied to entities that are kept, since it would be removed with the others. */
export function checkAttachments(reading: Reading, entities: readonly Saved[]): void {
  const { state, tables } = reading;
  const attachments = entities.filter(({ kind }) => kind === 'attachment');
  const bySerial = new Map(attachments.length > 0 ? entities.map((saved) => [saved.serial, saved]) : []);
  for (const saved of attachments) {
    asInput(() => parse(attachmentOptions, readAttachmentSettings(tables, saved.slot), 'restore'));
    const [a, b] = [0, 1].map((side) => {
      const target = bySerial.get(tables.Attachment.targets[2 * saved.slot + side]);
      checkEnd(reading, 2 * saved.slot + side, target);
      const current = saved.existing && state.tables.Attachment.targets[2 * saved.existing.slot + side];
      if (!bySerial.get(current ?? 0)?.existing) saved.existing = undefined;
      return target;
    });
    requireValid(Boolean(a?.body) || (!b?.body && a !== b), 'Attachment.targets are out of order');
  }
}
