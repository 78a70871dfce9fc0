/** The page's fixed elements, and the line that shows messages to the user. */

export function element<Type extends Element = HTMLElement>(selector: string): Type {
  return document.querySelector<Type>(selector)!;
}

/** A new element. Its text is never parsed as HTML. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  text: string = '',
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** How long a message stays, in ms. */
const DURATIONS = { note: 2000, advice: 8000, problem: 12_000 };

export class Messages {
  readonly #line: HTMLElement = element('#message');
  #timer: number | undefined;

  note(text: string): void {
    this.#show(text, 'note');
  }

  advice(text: string): void {
    this.#show(text, 'advice');
  }

  problem(text: string): void {
    this.#show(text, 'problem');
  }

  /** A problem that stops the page. Its message stays. */
  fatal(text: string): void {
    this.problem(text);
    clearTimeout(this.#timer);
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#line.hidden = true;
  }

  #show(text: string, kind: keyof typeof DURATIONS): void {
    this.clear();
    Object.assign(this.#line, { textContent: text, className: kind, hidden: false });
    this.#timer = window.setTimeout(() => this.clear(), DURATIONS[kind]);
  }
}
