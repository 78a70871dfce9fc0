/** Tweakpane's slider takes every touch that lands on it. This leaves upward and downward swipes to scroll the panel. */

/** How far a finger must go sideways before it moves the slider, in CSS pixels. */
const SLOP = 8;

/** `set` is given how far along the track the finger is, from 0 to 1. */
export function slideByTouch(track: HTMLElement, set: (share: number) => void): void {
  track.style.touchAction = 'pan-y';
  for (const type of ['touchstart', 'touchmove', 'touchend'])
    track.parentElement!.addEventListener(type, (event) => event.stopPropagation(), {
      capture: true,
      passive: true,
    });
  let pressedAt = 0;
  let sliding = false;
  track.addEventListener('pointerdown', ({ clientX }) => ([pressedAt, sliding] = [clientX, false]));
  track.addEventListener('pointermove', ({ pointerType, clientX }) => {
    if (pointerType !== 'touch' || !(sliding ||= Math.abs(clientX - pressedAt) > SLOP)) return;
    const { left, width } = track.getBoundingClientRect();
    set(Math.min(1, Math.max(0, (clientX - left) / width)));
  });
}
