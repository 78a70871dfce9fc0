/** The result of one particle's last query of a mesh. It is cleared each tick. */
@unmanaged
export class ProximityCacheRecord {
  /** The query's point, and a radius within which there is no facet but those listed. */
  facetClearance: v128;
  /** The same for features, with none listed. */
  featureClearance: v128;
  /** For a particle on the wrong side of a closed mesh: the plane that it must leave by. Otherwise zero. */
  exit: v128;
  /** The nearest facets, nearest first, and their distances. */
  facets0: v128;
  facets1: v128;
  distances0: v128;
  distances1: v128;
  /** For a mesh that deforms: how far the point that was last probed moves in the tick, in m. */
  surfaceMotion: v128;
  count: u32;
  /** The address of the facet that was nearest at the last probe. */
  nearest: usize;
  /** The fraction of the tick that has passed at the probe, and when the facets were listed. */
  time: f32;
  listedAt: f32;
  /** The farthest that a facet which the query looked at moves in the tick, in m. */
  speed: f32;
}
