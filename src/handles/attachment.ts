import { normAt } from '../../components/math/vector.js';
import type { AttachmentState } from '../../systems/runtime/records.js';
import { askForAttachmentLength } from '../../systems/solve/winch/index.js';
import {
  attachmentOptions,
  readAttachmentSettings,
  writeAttachmentSettings,
} from '../definitions/attachment.js';
import type { Attachment, AttachmentOptions } from '../types/attachment.js';
import { parse } from '../validate.js';
import { checkIdle, Handle, inside } from './handle.js';

export class AttachmentHandle extends Handle<AttachmentState> implements Attachment {
  get force(): number {
    const [{ tables }, { slot }] = this[inside]('force');
    return normAt(tables.Attachment.pull, 3 * slot);
  }

  get settings(): Required<AttachmentOptions> {
    const [{ tables }, { slot }] = this[inside]('settings');
    return readAttachmentSettings(tables, slot);
  }

  set(def: AttachmentOptions): void {
    const [state, attachment, call] = this[inside]('set');
    checkIdle(state, call);
    const changes = parse(attachmentOptions, def, call);
    if (changes.length !== undefined) askForAttachmentLength(state, attachment, changes.length);
    writeAttachmentSettings(state.tables, attachment.slot, changes);
    attachment.revision++;
  }
}
