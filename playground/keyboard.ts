/** Runs the commands from the keyboard, whichever control was used last. Only a text field keeps its keys. */
import { COMMANDS } from './commands.js';
import type { Playground } from './playground.js';

const FIELD = 'input[type=text]';

/** Whether the focus was moved by the Tab key. The keys then work the focused control, as they do on any page. */
let tabbing = false;

/** Whether the arrows, the space bar and the letters belong to this element, and not to the scene. */
export function keepsKeys(target: Element): boolean {
  return target.closest(`dialog, ${FIELD}`) !== null || (tabbing && target.matches('input, select'));
}

export function connectKeyboard(playground: Playground): void {
  addEventListener('pointerdown', () => (tabbing = false), { capture: true });
  // A menu that kept the focus would take the next arrow or letter as another choice.
  addEventListener('change', ({ target }) => {
    if (!tabbing && target instanceof HTMLSelectElement) target.blur();
  });
  addEventListener('keydown', (event) => {
    const target = event.target as HTMLElement;
    if (event.key === 'Tab') tabbing = true;
    if (target.matches(FIELD)) {
      if (event.key === 'Escape' || (event.key === 'Enter' && !tabbing)) target.blur();
      return;
    }
    const command = COMMANDS.find(({ key }) => key === event.key.toLowerCase());
    if (!command || event.metaKey || event.ctrlKey !== event.altKey || target.closest('dialog')) return;
    if (tabbing && event.key === ' ' && target.matches('input, select, button')) return;
    event.preventDefault();
    if (!tabbing) target.blur();
    command.run(playground);
  });
}
