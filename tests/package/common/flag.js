/** Judges a red flag by its pixels. `draw` renders one frame of 1/30 s, and `refuse` makes a call that must fail. */
export function watchFlag(draw, refuse, BillowError) {
  const context = new globalThis.OffscreenCanvas(320, 200).getContext('2d');
  function redAfter(frames) {
    for (let frame = 0; frame < frames; frame++) draw();
    context.drawImage(globalThis.document.querySelector('canvas'), 0, 0);
    const { data } = context.getImageData(0, 0, 320, 200);
    return Array.from({ length: data.length / 4 }, (_, at) => data[4 * at] > data[4 * at + 1] + 40);
  }
  const [before, after] = [redAfter(1), redAfter(20)];
  let sharesErrors = false;
  try {
    refuse();
  } catch (error) {
    sharesErrors = error instanceof BillowError;
  }
  const changedPixels = after.filter((red, at) => red !== before[at]).length;
  return { redPixels: after.filter(Boolean).length, changedPixels, sharesErrors };
}
