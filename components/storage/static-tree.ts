/**
 * A bounding volume hierarchy over colliders, or bodies, that stand still. It is a treap (Seidel and Aragon 1996) in the Morton
 * order of their centres, so that adding or removing one takes O(log n), and it is never rebuilt.
 */
import type { EntityRecord } from '../entity.js';

/** Boxes are lower x, y, z, then upper. */
type Box = ArrayLike<number>;

interface TreeNode<T> {
  readonly item: T;
  readonly key: number;
  readonly priority: number;
  readonly box: number[];
  /** The box round it and all below it. */
  readonly bounds: number[];
  left: TreeNode<T> | undefined;
  right: TreeNode<T> | undefined;
}
type Branch<T> = TreeNode<T> | undefined;

/** Of each coordinate, in m. Farther off the order repeats, which costs only time. */
const KEY_BITS = 17;

function mortonKey(box: Box): number {
  let key = 0;
  for (let bit = KEY_BITS - 1; bit >= 0; bit--)
    for (let k = 0; k < 3; k++) key = 2 * key + ((((box[k] + box[3 + k]) / 2) >> bit) & 1);
  return key;
}

/** MurmurHash3's finaliser. */
function scramble(serial: number): number {
  const first = Math.imul(serial ^ (serial >>> 16), 0x85ebca6b);
  return Math.imul(first ^ (first >>> 13), 0xc2b2ae35) >> 2;
}

export function overlaps(a: Box, b: Box): boolean {
  return a[0] <= b[3] && b[0] <= a[3] && a[1] <= b[4] && b[1] <= a[4] && a[2] <= b[5] && b[2] <= a[5];
}

function precedes(a: TreeNode<EntityRecord>, b: TreeNode<EntityRecord>): boolean {
  return a.key < b.key || (a.key === b.key && a.item.serial < b.item.serial);
}

/** Gives a node its children, and fits its bounds round them. */
function link<T>(node: TreeNode<T>, left: Branch<T>, right: Branch<T>): TreeNode<T> {
  const { box, bounds } = node;
  const first = left ? left.bounds : box;
  const second = right ? right.bounds : box;
  node.left = left;
  node.right = right;
  for (let k = 0; k < 3; k++) {
    bounds[k] = Math.min(box[k], first[k], second[k]);
    bounds[3 + k] = Math.max(box[3 + k], first[3 + k], second[3 + k]);
  }
  return node;
}

/** Adds a leaf, and rotates it up past the nodes of lower priority. */
function insert<T extends EntityRecord>(root: Branch<T>, node: TreeNode<T>): TreeNode<T> {
  if (!root) return node;
  if (precedes(node, root)) {
    const top = insert(root.left, node);
    if (top.priority <= root.priority) return link(root, top, root.right);
    return link(top, top.left, link(root, top.right, root.right));
  }
  const top = insert(root.right, node);
  if (top.priority <= root.priority) return link(root, root.left, top);
  return link(top, link(root, root.left, top.left), top.right);
}

/** All of `left` precedes all of `right`. */
function join<T>(left: Branch<T>, right: Branch<T>): Branch<T> {
  if (!left || !right) return left ?? right;
  return left.priority > right.priority
    ? link(left, left.left, join(left.right, right))
    : link(right, join(left, right.left), right.right);
}

function remove<T extends EntityRecord>(root: Branch<T>, node: TreeNode<T>): Branch<T> {
  if (!root || root === node) return join(node.left, node.right);
  return precedes(node, root)
    ? link(root, remove(root.left, node), root.right)
    : link(root, root.left, remove(root.right, node));
}

function collect<T>(node: Branch<T>, box: Box, found: T[]): void {
  for (; node && overlaps(node.bounds, box); node = node.right) {
    if (overlaps(node.box, box)) found.push(node.item);
    collect(node.left, box, found);
  }
}

export class StaticTree<T extends EntityRecord> {
  private root: Branch<T>;
  private readonly nodes = new Map<T, TreeNode<T>>();

  /** Adds an item with a copy of its box, or moves it there. */
  set(item: T, box: Box): void {
    if (this.nodes.get(item)?.box.every((side, k) => side === box[k])) return;
    this.delete(item);
    const node: TreeNode<T> = {
      item,
      key: mortonKey(box),
      priority: scramble(item.serial),
      box: Array.from(box),
      bounds: Array.from(box),
      left: undefined,
      right: undefined,
    };
    this.nodes.set(item, node);
    this.root = insert(this.root, node);
  }

  delete(item: T): void {
    const node = this.nodes.get(item);
    if (node) this.root = remove(this.root, node);
    this.nodes.delete(item);
  }

  /** Appends the items whose boxes overlap this one, in no set order. */
  query(box: Box, found: T[]): void {
    collect(this.root, box, found);
  }
}
