/** Says which chain turns each bone. Of those that share one, it is the newest, and the others leave it alone meanwhile. */
import type { NodeSync } from '../bindings.js';
import type { Joint, Renderer } from '../renderer.js';
import type { Poser } from './poser.js';
import type { Link } from './tree.js';

interface Turner {
  poser: Poser;
  /** The bone's index among the poser's links. */
  link: number;
}

/** By `Renderer.identityOf`, oldest first. */
const turners = new WeakMap<object, Turner[]>();

function handOver(bone: object, list: Turner[]): void {
  turners.set(bone, list);
  list.forEach(({ poser, link }, i) => (poser.yielded[link] = Number(i < list.length - 1)));
}

/** Gives this joint and all below it their animated rotations back until the next frame, for a new chain to read. */
export function unturn(renderer: Renderer, joint: Joint): void {
  const turner = turners.get(renderer.identityOf(joint.target))?.at(-1);
  turner?.poser.restore(turner.link, turner.link + 1);
  for (const child of joint.children()) unturn(renderer, child);
}

/** The poser turns its bones until this is released. They are then in their animated pose. */
export function claimBones(renderer: Renderer, poser: Poser, links: Link[]): NodeSync {
  const bones = links.flatMap(({ joint, aim }, link) =>
    aim ? [{ bone: renderer.identityOf(joint!.target), link }] : [],
  );
  for (const { bone, link } of bones) {
    const others = turners.get(bone) ?? [];
    const last = others.at(-1);
    last?.poser.restore(last.link, last.link + 1);
    handOver(bone, [...others, { poser, link }]);
  }
  return {
    release() {
      poser.restore(0, links.length);
      for (const { bone } of bones)
        handOver(
          bone,
          turners.get(bone)!.filter((turner) => turner.poser !== poser),
        );
    },
  };
}
