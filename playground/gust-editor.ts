/** The timeline on which a scene's gusts are scripted. It edits the `gusts` setting, so the link follows. */
import {
  endOf,
  GUST_FIELDS,
  GUST_KEYS,
  MAX_GUSTS,
  PERIOD,
  writeGusts,
  type Gust,
} from '../scenes/gust-script.js';
import type { GustPlayer } from '../scenes/gust-player.js';
import type { Range } from '../scenes/types.js';
import { formatNumber, readNumber } from './numbers.js';
import { create, element, textOf } from './page.js';
import type { Playground } from './playground.js';

/** A press this near the right end of a bar changes its length, in CSS pixels. */
const GRIP = 12;

const percent = (share: number): string => `${100 * share}%`;
/** To a tenth, and within a range. */
const snapped = (value: number, min: number, max: number): number =>
  Math.max(min, Math.min(max, Math.round(10 * value) / 10));

/** The row of each gust on the track, from 0: the first in which it covers no earlier gust. */
function rowsOf(gusts: Gust[]): number[] {
  const rows: Gust[][] = [];
  return gusts.map((gust) => {
    const isClear = (other: Gust): boolean => endOf([other]) <= gust.start || endOf([gust]) <= other.start;
    const free = rows.findIndex((row) => row.every(isClear));
    if (free < 0) return rows.push([gust]) - 1;
    rows[free].push(gust);
    return free;
  });
}

export class GustEditor {
  readonly #playground: Playground;
  readonly #root: HTMLElement = element('#gusts');
  readonly #track: HTMLElement = element('#gusts .track');
  readonly #bars: HTMLElement[] = [];
  /** Each writes a field's value into it. */
  readonly #refreshers: (() => void)[] = [];
  #selected: number = 0;

  constructor(playground: Playground) {
    this.#playground = playground;
    for (const key of GUST_KEYS) {
      const set = (value: number): void => this.#edit({ [key]: value });
      this.#addField('.fields', GUST_FIELDS[key].label, GUST_FIELDS[key], () => this.#gust?.[key], set);
    }
    const setPeriod = (period: number): void => playground.change('gustPeriod', period);
    this.#addField('.period', 'repeats every s', PERIOD, () => this.#player.script.period, setPeriod);
    element('#add-gust').addEventListener('click', () => this.#add());
    element('#remove-gust').addEventListener('click', () =>
      this.#write(this.#gusts.filter((gust) => gust !== this.#gust)),
    );
    element('#gust-code').addEventListener('click', () => this.#showCode());
    element('#copy-code').addEventListener('click', () => this.#copyCode());
    playground.onChange.add(() => this.#refresh());
    playground.environment.scene.onBeforeRenderObservable.add(() => this.#showTime());
  }

  get #player(): GustPlayer {
    return this.#playground.sceneView.stage.weather.gusts;
  }

  get #gusts(): Gust[] {
    return this.#player.script.gusts;
  }

  get #gust(): Gust | undefined {
    return this.#gusts[this.#selected];
  }

  #write(gusts: Gust[]): void {
    this.#playground.change('gusts', writeGusts(gusts));
  }

  #edit(changes: Partial<Gust>): void {
    this.#write(this.#gusts.with(this.#selected, { ...this.#gust!, ...changes }));
  }

  /** A new gust blows at the scene from the viewer's side, after the others. */
  #add(): void {
    if (this.#gusts.length === MAX_GUSTS)
      return this.#playground.messages.note(`${MAX_GUSTS} gusts is the most.`);
    const { center, azimuth } = this.#playground.sceneView.stage.def.view;
    const start = snapped(endOf(this.#gusts) + 0.5, 0, GUST_FIELDS.start.max);
    const heading = ((azimuth + 240) % 360) - 180;
    const [x, , z] = center;
    this.#selected = this.#gusts.length;
    this.#write([
      ...this.#gusts,
      { start, duration: 2, speed: 8, heading, rise: 0, width: 0, x, z, front: 0 },
    ]);
    this.#bars[this.#selected].scrollIntoView({ block: 'nearest' });
  }

  #addField(
    where: string,
    label: string,
    range: Range,
    get: () => number | undefined,
    set: (value: number) => void,
  ): void {
    const input = Object.assign(create('input'), { type: 'text' });
    element(`#gusts ${where}`).appendChild(create('label', label)).append(input);
    const refresh = (): void => {
      const value = get();
      Object.assign(input, {
        disabled: value === undefined,
        value: value === undefined ? '' : formatNumber(value),
      });
    };
    this.#refreshers.push(refresh);
    input.addEventListener('change', () => {
      try {
        set(readNumber(input.value, range));
      } catch (error) {
        this.#playground.refuse(label, input.value, error);
        refresh();
      }
    });
  }

  #refresh(): void {
    const gusts = this.#gusts;
    this.#root.hidden = !this.#playground.sceneView.showsGusts;
    this.#selected = Math.max(0, Math.min(this.#selected, gusts.length - 1));
    element<HTMLButtonElement>('#remove-gust').disabled = gusts.length === 0;
    for (const bar of this.#bars.splice(gusts.length)) bar.remove();
    const rows = rowsOf(gusts);
    gusts.forEach((gust, i) => {
      const bar = (this.#bars[i] ??= this.#addBar(i));
      bar.textContent = `${gust.speed} m/s`;
      bar.style.gridArea = `${rows[i] + 1} / 1`;
      bar.ariaPressed = String(i === this.#selected);
      this.#place(bar, gust);
    });
    for (const refresh of this.#refreshers) refresh();
  }

  #place(bar: HTMLElement, { start, duration }: Gust): void {
    const { period } = this.#player.script;
    Object.assign(bar.style, { left: percent(start / period), width: percent(duration / period) });
  }

  #select(index: number): void {
    // What is being typed belongs to the gust that was chosen until now, and a field hands it over only as it loses the focus.
    this.#root.querySelector<HTMLElement>('input:focus')?.blur();
    this.#selected = index;
    this.#refresh();
  }

  /** Dragging a bar moves its gust, and dragging its right end changes how long that lasts. */
  #addBar(index: number): HTMLElement {
    const bar = this.#track.appendChild(create('button'));
    bar.ariaLabel = `Gust ${index + 1}`;
    let drag: { from: number; resizing: boolean; changes?: Partial<Gust> } | undefined;
    bar.addEventListener('click', () => this.#select(index));
    bar.addEventListener('pointerdown', ({ clientX, pointerId }) => {
      const { right, width } = bar.getBoundingClientRect();
      drag = { from: clientX, resizing: right - clientX < Math.min(GRIP, width / 2) };
      bar.setPointerCapture(pointerId);
      this.#select(index);
    });
    bar.addEventListener('pointermove', ({ clientX }) => {
      const gust = this.#gust;
      if (!drag || !gust) return;
      const { period } = this.#player.script;
      const shift = (period * (clientX - drag.from)) / this.#track.clientWidth;
      drag.changes = drag.resizing
        ? {
            duration: snapped(
              gust.duration + shift,
              GUST_FIELDS.duration.min,
              Math.min(GUST_FIELDS.duration.max, period - gust.start),
            ),
          }
        : { start: snapped(gust.start + shift, 0, Math.min(GUST_FIELDS.start.max, period - gust.duration)) };
      this.#place(bar, { ...gust, ...drag.changes });
    });
    bar.addEventListener('lostpointercapture', () => {
      if (drag?.changes && this.#gust) this.#edit(drag.changes);
      drag = undefined;
    });
    return bar;
  }

  #showTime(): void {
    if (this.#root.hidden) return;
    const { time, script } = this.#player;
    this.#track.style.setProperty('--now', percent(time / script.period));
    script.gusts.forEach(({ start, duration }, i) =>
      this.#bars[i]?.classList.toggle('now', time >= start && time < start + duration),
    );
  }

  #showCode(): void {
    element('#code pre').textContent = this.#player.code;
    element('#code output').textContent = '';
    element<HTMLDialogElement>('#code').showModal();
  }

  async #copyCode(): Promise<void> {
    const result = element('#code output');
    try {
      await navigator.clipboard.writeText(this.#player.code);
      result.textContent = 'Copied.';
    } catch (error) {
      result.textContent = `Select the code and copy it by hand: ${textOf(error)}`;
    }
  }
}
