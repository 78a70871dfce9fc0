/** All the controls of the open scene, and the URL parameters that hold those that have been changed. */
import type { Control, Value } from '../scenes/types.js';
import { bodyControls } from './body-controls.js';
import type { SceneView } from './scene-view.js';
import type { BodyEntry } from './body-entry.js';
import { explain } from './explanations.js';
import { readNumber } from './numbers.js';
import { pageControls, worldControls } from './world-controls.js';

export type Entries = [key: string, text: string][];

/** The settings of a body that mean the same for cloth, solids and ropes. */
const OF_ANY_KIND = /\.(texture|material|tearing|selfCollision)$/;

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
  /** The other choices for a body that has been replaced, by its name and kind, in case that kind returns. */
  readonly #ofKind: Map<string, Entries> = new Map();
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
  changed(): Entries {
    const ofBodies = this.#sceneView.bodies.flatMap((entry) => this.#ofEntry.get(entry) ?? []);
    return this.#changedOf([...this.#common, ...ofBodies]);
  }

  /** Sets one control, or throws. If that replaces a body with another of the same name, the user's choices pass to the new one. */
  set(key: string, value: Value): void {
    const before = this.#sceneView.bodies.map((entry) => ({
      entry,
      kind: entry.body.kind,
      chosen: this.#changedOf(this.#ofEntry.get(entry) ?? []),
    }));
    this.find(key)?.set(value as never);
    for (const { entry, kind, chosen } of before) {
      const next = !entry.body.alive && this.#sceneView.bodies.find(({ name }) => name === entry.name);
      if (!next) continue;
      if (entry.image && next.hasUvs) next.wear(entry.image);
      const isShared = ([setting]: Entries[number]): boolean => OF_ANY_KIND.test(setting);
      this.#ofKind.set(
        `${entry.name} ${kind}`,
        chosen.filter((each) => !isShared(each)),
      );
      this.apply([...chosen.filter(isShared), ...(this.#ofKind.get(`${next.name} ${next.body.kind}`) ?? [])]);
    }
  }

  /**
   * Applies a link's settings, and returns a message for each that it cannot. One may need another first, as force
   * springs need their substeps, so those that fail are tried again for as long as any succeeds.
   */
  apply(entries: Entries): string[] {
    const problems: string[] = [];
    const failed = entries.filter(([key, text]) => {
      try {
        const control = this.find(key);
        if (!control) throw new Error('this scene has no such setting');
        control.set(read(control, text) as never);
        this.#sceneView.sync();
        return false;
      } catch (error) {
        problems.push(ignored(key, text, explain(error, key)));
        return true;
      }
    });
    return failed.length === entries.length ? problems : this.apply(failed);
  }

  #changedOf(controls: Control[]): Entries {
    return controls.flatMap((control): Entries => {
      const text = written(control.get());
      const usual = control.implied ? written(control.implied()) : this.#initial.get(control);
      return control.derived || text === usual ? [] : [[control.key, text]];
    });
  }

  #note(controls: Control[]): Control[] {
    for (const control of controls) this.#initial.set(control, written(control.get()));
    return controls;
  }
}
