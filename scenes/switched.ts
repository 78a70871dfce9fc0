/** A number with a switch that sets it to 0. It keeps its value while it is off, so the two never overwrite each other. */
export class Switched {
  readonly #read: () => number;
  readonly #write: (value: number) => void;
  /** Its value while it is off. */
  #kept: number | undefined;

  constructor(read: () => number, write: (value: number) => void) {
    this.#read = read;
    this.#write = write;
  }

  get value(): number {
    return this.#kept ?? this.#read();
  }

  set value(value: number) {
    if (this.on) this.#write(value);
    else this.#kept = value;
  }

  get on(): boolean {
    return this.#kept === undefined;
  }

  set on(on: boolean) {
    const { value } = this;
    this.#write(on ? value : 0);
    this.#kept = on ? undefined : value;
  }
}
