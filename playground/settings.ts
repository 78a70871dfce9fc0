/** All the controls of the open scene, and the URL parameters that hold those that have been changed. */
import type { Control, Value } from '../scenes/types.js';
import { bodyControls } from './body-controls.js';
import type { SceneView } from './scene-view.js';
import type { BodyEntry } from './body-entry.js';
import { explain } from './explanations.js';
import { readNumber } from './numbers.js';
import { pageControls, worldControls } from './world-controls.js';

/** Six digits drop the noise of a 32-bit float. */
function written(value: Value): string {
  return String(typeof value === 'number' ? Number(value.toPrecision(6)) : value);
}

function listed(words: readonly string[]): string {
  return words.length > 14 ? `${words.slice(0, 14).join(', ')}…` : words.join(', ');
}

/** A link's text as a control's value. It throws if the control does not take it. */
function read(control: Control, text: string): Value {
  if (control.type === 'number') return readNumber(text, control);
  if (control.type === 'text') return text;
  const options = control.type === 'flag' ? ['true', 'false'] : control.options;
  if (!options.includes(text)) throw new Error(`it must be one of ${listed(options)}`);
  return control.type === 'flag' ? text === 'true' : text;
}

export function ignored(key: string, text: string, reason: string): string {
  return `Ignored ${`${key}=${text}`.slice(0, 60)}: ${reason.replace(/\.$/, '')}.`;
}

export class Settings {
  readonly world: Control[];
  readonly #sceneView: SceneView;
  readonly #common: Control[];
  /** Made when first asked for, since a scene may have hundreds of bodies. */
  readonly #ofEntry: Map<BodyEntry, Control[]> = new Map();
  readonly #initial: WeakMap<Control, string> = new WeakMap();

  constructor(sceneView: SceneView) {
    this.#sceneView = sceneView;
    this.world = worldControls(sceneView);
    this.#common = this.#note([...sceneView.stage.controls, ...this.world, ...pageControls(sceneView)]);
    if (sceneView.active) this.of(sceneView.active);
  }

  of(entry: BodyEntry): Control[] {
    if (!this.#ofEntry.has(entry))
      this.#ofEntry.set(entry, this.#note(bodyControls(this.#sceneView.stage, entry)));
    return this.#ofEntry.get(entry)!;
  }

  find(key: string): Control | undefined {
    const entry = this.#sceneView.bodies.find(({ name }) => key.startsWith(`${name}.`));
    return (entry ? this.of(entry) : this.#common).find((control) => control.key === key);
  }

  /** Every setting that is not as the scene began. */
  changed(): [key: string, text: string][] {
    const ofBodies = this.#sceneView.bodies.flatMap((entry) => this.#ofEntry.get(entry) ?? []);
    return [...this.#common, ...ofBodies].flatMap((control): [string, string][] => {
      const text = written(control.get());
      return control.derived || text === this.#initial.get(control) ? [] : [[control.key, text]];
    });
  }

  /**
   * Applies a link's settings, and returns a message for each that it cannot. One may need another first, as force
   * springs need their substeps, so those that fail are tried again for as long as any succeeds.
   */
  apply(entries: [key: string, text: string][]): string[] {
    const problems: string[] = [];
    const failed = entries.filter(([key, text]) => {
      try {
        const control = this.find(key);
        if (!control) throw new Error('this scene has no such setting');
        control.set(read(control, text) as never);
        this.#sceneView.sync();
        return false;
      } catch (error) {
        problems.push(ignored(key, text, explain(error)));
        return true;
      }
    });
    return failed.length === entries.length ? problems : this.apply(failed);
  }

  #note(controls: Control[]): Control[] {
    for (const control of controls) this.#initial.set(control, written(control.get()));
    return controls;
  }
}
