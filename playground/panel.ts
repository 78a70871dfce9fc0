/** The Tweakpane panel. Its rows read the simulation itself, so a refused setting returns to its old value. */
import { Pane, type FolderApi, type TabPageApi } from 'tweakpane';
import type { Control, Value } from '../scenes/types.js';
import { formatNumber, readNumber } from './numbers.js';
import { element } from './page.js';
import type { Playground } from './playground.js';
import { addTimings } from './timings.js';
import { slideByTouch } from './touch-slider.js';

type Container = FolderApi | TabPageApi;
type Slider = Control & { type: 'number' };

/** The panel starts open in a window at least this wide and tall, in CSS pixels. */
const LARGE_WINDOW = { width: 1000, height: 500 };
/** On a logarithmic slider that can be 0, how far below its least value that lies, in powers of ten. */
const ZERO_GAP = 0.3;

/** How a slider's value and its position along the track convert. */
function scaleOf({ min, max, logarithmic, integer }: Slider): {
  toPosition(value: number): number;
  toValue(position: number): number;
} {
  const tidy = (value: number): number =>
    Math.min(max, Math.max(min, integer ? Math.round(value) : Number(value.toPrecision(4))));
  if (!logarithmic) return { toPosition: (value) => value, toValue: tidy };
  const zero = Math.log10(min) - ZERO_GAP;
  return {
    toPosition: (value) => (value > 0 ? Math.log10(value) : zero),
    toValue: (position) =>
      logarithmic === 'orZero' && position < zero + ZERO_GAP / 2 ? 0 : tidy(10 ** position),
  };
}

export class Panel {
  readonly #playground: Playground;
  #pane: Pane | undefined;
  /** What the rows were built for. */
  #builtFor: unknown[] = [];
  #tab: number = 0;
  #refreshing: boolean = false;

  constructor(playground: Playground) {
    this.#playground = playground;
    // Tweakpane must finish with its own event before it is refreshed or rebuilt.
    playground.onChange.add(() => queueMicrotask(() => this.#update()));
  }

  /** The width of the scene that the open panel hides, in CSS pixels. */
  get covered(): number {
    return this.#largeWindow ? element('#panel').offsetWidth : 0;
  }

  get #largeWindow(): boolean {
    return innerWidth >= LARGE_WINDOW.width && innerHeight >= LARGE_WINDOW.height;
  }

  #update(): void {
    const { sceneView } = this.#playground;
    const subject = [sceneView, sceneView.active, sceneView.bodies.length];
    if (subject.some((part, i) => part !== this.#builtFor[i])) this.#build();
    this.#builtFor = subject;
    // Tweakpane writes back whatever it reads.
    this.#refreshing = true;
    this.#pane!.refresh();
    this.#refreshing = false;
  }

  #build(): void {
    const playground = this.#playground;
    const { sceneView, settings } = playground;
    const { controls, actions, def, simulation } = sceneView.stage;
    const old = this.#pane;
    const expanded = old?.expanded ?? this.#largeWindow;
    const pane = (this.#pane = new Pane({ container: element('#panel'), title: 'Settings', expanded }));
    old?.dispose();

    const featured = (def.featured ?? []).map((key) => settings.find(key)!);
    this.#addRows(pane, [...featured, ...controls]);
    for (const { label, run } of actions) pane.addButton({ title: label }).on('click', run);

    const tabs = pane.addTab({ pages: [{ title: 'Body' }, { title: 'World' }, { title: 'Time' }] });
    const [body, world, time] = tabs.pages;
    if (sceneView.active) this.#addRows(body, [settings.find('body')!, ...settings.of(sceneView.active)]);
    this.#addRows(
      world,
      settings.world.filter((control) => !featured.includes(control)),
    );
    addTimings(time, sceneView);
    pane
      .addButton({ title: 'Open an image, a sound or a model…' })
      .on('click', () => element('#file').click());
    pane.addButton({ title: 'Restore the defaults' }).on('click', () => playground.open(def.name));

    // Timing every system has a cost of its own, so it is on only while the Time tab is visible.
    const profile = (): void => {
      if (simulation.alive) simulation.set({ profiling: pane.expanded && time.selected });
    };
    tabs.pages[this.#tab].selected = true;
    tabs.on('select', ({ index }) => {
      // Disposing of a pane selects each of its tabs in turn.
      if (pane !== this.#pane) return;
      this.#tab = index;
      profile();
    });
    pane.on('fold', profile);
    profile();
  }

  #addRows(container: Container, controls: Control[]): void {
    for (const control of controls) {
      const row =
        control.type === 'number' ? this.#addSlider(container, control) : this.#addSwitch(container, control);
      row.dataset.key = control.key;
      row.querySelector('input, select')?.setAttribute('aria-label', control.label);
    }
  }

  #addSwitch(container: Container, control: Control): HTMLElement {
    const options =
      control.type === 'choice' ? control.options.map((text) => ({ text, value: text })) : undefined;
    const target = this.#target<Value>(control.key, control.get, (value) => value);
    return container.addBinding(target, 'value', { label: control.label, options }).element;
  }

  #addSlider(container: Container, control: Slider): HTMLElement {
    const { key, label, min, max, integer, logarithmic } = control;
    const { toPosition, toValue } = scaleOf(control);
    const [first, last] = [toPosition(logarithmic === 'orZero' ? 0 : min), toPosition(max)];
    const row = container.addBinding(
      this.#target(key, () => toPosition(control.get()), toValue),
      'value',
      {
        label,
        min: first,
        max: last,
        step: integer ? 1 : undefined,
        format: (position: number) => formatNumber(toValue(position)),
      },
    ).element;
    // Tweakpane would take what is typed for a slider position, and clamp it without a word.
    const input = row.querySelector('input')!;
    const enter = (event: Event): void => {
      event.stopPropagation();
      try {
        this.#playground.change(key, readNumber(input.value, control));
      } catch (error) {
        this.#playground.refuse(label, input.value, error);
      }
      input.value = formatNumber(control.get());
    };
    row.addEventListener('change', enter, { capture: true });
    slideByTouch(row.querySelector('.tp-sldv_t')!, (share) =>
      this.#playground.change(key, toValue(first + share * (last - first))),
    );
    return row;
  }

  /** The object that Tweakpane reads and writes for one control. */
  #target<Shown extends Value>(
    key: string,
    read: () => Shown,
    toValue: (shown: Shown) => Value,
  ): { value: Shown } {
    const set = (shown: Shown): void => {
      if (!this.#refreshing) this.#playground.change(key, toValue(shown));
    };
    return Object.defineProperty({} as { value: Shown }, 'value', { get: read, set, enumerable: true });
  }
}
