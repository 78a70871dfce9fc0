/** Who has the keys: the control that has the focus, or the scene. */

export const FIELD = 'input[type=text]';

let tabbing = false;

/** Whether the focus was moved by the Tab key. The keys then work the focused control, as they do on any page. */
export const isTabbing = (): boolean => tabbing;

/** Whether the arrows and the letters belong to this element, and not to the scene. */
export function keepsKeys(target: Element): boolean {
  return target.closest(`dialog, ${FIELD}`) !== null || (tabbing && target.matches('input, select'));
}

export function watchFocus(): void {
  addEventListener('pointerdown', () => (tabbing = false), { capture: true });
  addEventListener('keydown', ({ key }) => (tabbing ||= key === 'Tab'), { capture: true });
  // A menu that kept the focus would take the next arrow or letter as another choice.
  addEventListener('change', ({ target }) => {
    if (!tabbing && target instanceof HTMLSelectElement) target.blur();
  });
}
