/** Runs the commands from the keyboard, whichever control was used last. */
import { COMMANDS } from './commands.js';
import type { Playground } from './playground.js';

/** What a number field needs for itself. */
const NUMERIC = /^[\d.]$/;

export function connectKeyboard(playground: Playground): void {
  /** Whether the focus was moved by the Tab key. The space bar then works the control, as it does on any page. */
  let tabbing = false;
  addEventListener('pointerdown', () => (tabbing = false), { capture: true });
  addEventListener('keydown', (event) => {
    const target = event.target as HTMLElement;
    const isField = target.matches('input[type=text]');
    if (event.key === 'Tab') tabbing = true;
    if (isField && event.key === 'Enter' && !tabbing) target.blur();
    const command = COMMANDS.find(({ key }) => key === event.key.toLowerCase());
    if (!command || event.metaKey || event.ctrlKey !== event.altKey || target.closest('dialog')) return;
    if (isField && NUMERIC.test(event.key)) return;
    if (tabbing && event.key === ' ' && target.matches('input, select, button')) return;
    event.preventDefault();
    if (!tabbing) target.blur();
    command.run(playground);
  });
}
