//! The liquid's fixed numbers, each with its reason. Lengths are in spacings.

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $type = $value;)*
        /// Every number here, as a shader declares it.
        #[cfg(feature = "app")]
        pub(crate) const DECLARATIONS: &str =
            concat!($("const ", stringify!($name), ": ", stringify!($type), " = ", stringify!($value), ";\n"),*);
    };
}

constants! {
    /// The radius of the SPH kernel. At 2 a cubic lattice resists shear, and waves on it run fast.
    KERNEL_RADIUS: f32 = 2.1;
    /// The kernel is these times `u³` and `u⁶`, where `u` is 1 less the square of the distance over the radius. That
    /// follows the cubic spline with no square root. Particles in disorder, one to a cell, sum to 1.
    KERNEL_CUBE: f32 = 0.08434;
    KERNEL_SIXTH: f32 = 0.19040;
    /// Six over the kernel's mean square distance, in radii. With it, the sum over pairs has the viscosity asked for.
    VISCOUS_SCALE: f32 = 26.7;
    /// Lists of neighbours reach this many kernel radii, so that they last for some substeps.
    LIST_RADIUS: f32 = 1.02;
    /// A search looks at this many particles in a row of cells, so that `n` in one place do not take `n²` tests.
    /// Liquid at rest has about 30 there, or 100 as a coarse particle sees a fine liquid.
    MAX_ROW: u32 = 1024;

    /// Sound crosses this many spacings in a substep. The kernel smooths away the waves that would forbid it: the
    /// quickest turns by 1.045 times this, and grows if that is over `2 / √(1 + 2 LOOKAHEAD)`, which is at 1.75.
    COURANT: f32 = 1.7;
    /// The share of a pressure that fades while the compression lasts. It damps the bouncing of deep liquid.
    RELAXATION: f32 = 0.3;
    /// That share fades by this much of itself in a substep.
    RELAXATION_RATE: f32 = 0.0625;
    /// The pressure looks this share of a substep ahead, which damps the shortest sound waves.
    LOOKAHEAD: f32 = 0.1;
    /// Density that motion did not cause is felt at only this rate, in 1/s, so that overlaps part gently.
    OVERLAP_RATE: f32 = 0.5;

    /// Pairs closer than this share of the radius repel, as the kernel's own slope vanishes at its centre.
    CORE: f32 = 0.35;
    /// That repulsion, as a share of the stiffness.
    CORE_STIFFNESS: f32 = 0.02;
    /// The least viscosity, in spacings times the speed of a wave one spacing deep. It lets liquid come to rest.
    LEAST_VISCOSITY: f32 = 0.025;
    /// Closing pairs are slowed as by a viscosity of this times the spacing times their closing speed.
    ARTIFICIAL_VISCOSITY: f32 = 0.07;
    /// The most that viscosity times a substep may be, in square spacings, for the substep to be stable.
    VISCOUS_LIMIT: f32 = 0.14;
    /// The bulk viscosity in expansion, as a multiple of the viscosity, so that a falling thread of honey narrows.
    BULK_VISCOSITY: f32 = 10.0;
    /// That resistance is at most this share of the stiffness, for the substep to be stable.
    MAX_BULK_VISCOSITY: f32 = 0.15;
    /// The weights of the surface's energy are fitted together, to the wobble of a drop and the depth of a puddle. This
    /// one, of the density's gradient, rounds the surface. Alone it would fray it...
    GRADIENT_ENERGY: f32 = 6.0;
    /// ...so a particle is also drawn in by a suction, once its density ratio is below the second number...
    SUCTION: f32 = 10.3;
    SURFACE_DENSITY: f32 = 0.9;
    /// ...and pairs attract, so that a puddle does not spread into a film. Much more would set it like a jelly.
    COHESION: f32 = 0.215;

    /// A wall covers a particle that is nearer than this...
    WALL_RANGE: f32 = 1.1;
    /// ...by these times `t²` and `t³`, where `t` is 1 less the distance over that range. They are fitted so that, as
    /// two walls close, the liquid that fits between them falls in step with the gap.
    COVER_SQUARE: f32 = 0.516;
    COVER_CUBE: f32 = 0.165;
    /// The cover of the first layer of a new block, half a spacing from the wall.
    LAYER_COVER: f32 = 0.18;
    /// Walls leave at least this uncovered, so that a lone particle caught between two bodies has no pressure.
    LEAST_OPEN: f32 = 0.29;
    /// A convex body counts as further off by this times its mean curvature, and at most by the second number.
    INSET: f32 = 0.21;
    MAX_INSET: f32 = 0.12;
    /// A particle's added mass grows as the slope of its density ratio at a wall, or below this slope as its square.
    GRAZING: f32 = 0.2;
    /// The pressure on a carrier looks this share of a substep ahead. The particles take it explicitly, so from a half it
    /// overshoots.
    CARRIER_LOOKAHEAD: f32 = 0.3;
    /// A particle of spray adds this share of its mass to a surface that it touches, in each substep.
    SPRAY_ADDED_MASS: f32 = 0.2;
    /// A particle's centre stays this far from a wall. Pressure alone holds the first layer at a third of a spacing.
    CLEARANCE: f32 = 0.2;
    /// One that is closer is moved out at this many m/s, and gains no speed by it.
    PUSH_SPEED: f32 = 2.0;
    /// A wall with a friction of 1 slows the layer on it at this rate, in 1/s...
    WALL_DRAG: f32 = 0.5;
    /// ...and with this coefficient of skin friction.
    SKIN_FRICTION: f32 = 0.01;
    /// A particle looks for walls this much further off than its speed can take it.
    WALL_MARGIN: f32 = 1.25;
    /// Among grains it looks as far as it feels them, up to this, which bounds the triangles that it tests.
    MAX_WALL_MARGIN: f32 = 8.0;
    /// A wall whose nearest point is not this far in front of a nearer one is part of that one.
    SEAM: f32 = 0.02;
    /// A wall's curvature is found from its normal this much further along.
    CURVATURE_STEP: f32 = 0.1;
    /// The most walls that one particle feels: the three of a corner, and one more.
    MAX_CONTACTS: u32 = 4;
    /// A path that comes this close to a wall has met it.
    TOUCH: f32 = 0.002;
    /// A particle that has crossed a wall is put back, for at most so many walls.
    MAX_RETURNS: u32 = 4;

    /// The drag of grains. Of its viscous part: a lone ball's, and what a packed bed adds...
    STOKES_DRAG: f32 = 18.0;
    KOZENY_DRAG: f32 = 150.0;
    /// ...and of its inertial part the same, which come to Ergun's 1.75 at a solid fraction of 0.6.
    NEWTON_DRAG: f32 = 0.33;
    CROWDED_DRAG: f32 = 2.4;
    /// A grain that bobs loses its energy to ripples, which are too small to resolve. So the drag is never less than at a slip
    /// of this times the root of its diameter, in m/s and m. That is half the speed of a wave one diameter deep.
    LEAST_SLIP: f32 = 1.5;
    /// Light grains quicken sound. The grid smooths away all but this share of that, in the square of the quickest wave.
    GRAIN_MOBILITY: f32 = 0.3;
    /// The porosity looks this many substeps ahead, which damps sound among grains as `LOOKAHEAD` does elsewhere.
    GRAIN_LOOKAHEAD: f32 = 2.0;
    /// A lower solid fraction than this counts as none.
    LEAST_SOLID: f32 = 1e-9;

    /// A particle with a lower density ratio than this is spray.
    SPRAY: f32 = 0.8;
    /// Foam appears where neighbours close faster than this times the speed of a wave one spacing deep.
    FOAM_ONSET: f32 = 0.3;
    /// It appears only on particles with a lower density ratio than this, which are at the surface.
    FOAM_DEPTH: f32 = 0.97;
    /// How fast it grows there, in 1/s.
    FOAM_GROWTH: f32 = 8.0;
    /// How fast it fades, in 1/s.
    FOAM_FADING: f32 = 1.2;
    /// The hand brings the liquid at its centre to its own speed at this rate, in 1/s.
    STIR_RATE: f32 = 60.0;
    /// Along each axis, in m/s. It bounds the search for walls.
    MAX_SPEED: f32 = 150.0;
}

/// Particles further than this from the liquid's origin are taken out: `f32` no longer places them well.
pub(crate) const RANGE: f32 = 50_000.0;
/// The coarsest liquid of a world has at most this times the spacing of the finest.
pub(crate) const MAX_SPACING_RATIO: f32 = 4.0;
