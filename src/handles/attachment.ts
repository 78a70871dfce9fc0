import { normAt } from '../../components/math/vector.js';
import type { AttachmentState } from '../../systems/runtime/records.js';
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
    writeAttachmentSettings(state.tables, attachment.slot, parse(attachmentOptions, def, call));
    attachment.revision++;
  }
}
