//! The methods that a world can be switched between.

/// One of a few options, each with the name that scene files and the command line use.
pub trait Choice: Copy + PartialEq + 'static {
    /// Every option with its name, the default first.
    const NAMED: &'static [(&'static str, Self)];

    /// This option's name.
    fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, option)| *option == self).map_or("", |(name, _)| name)
    }

    /// The option of that name, in any letter case.
    fn from_name(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, option)| *option)
    }
}

/// An enum and its [`Choice`]. The first option is the default.
macro_rules! choice {
    ($(#[$doc:meta])* $type:ident { $($(#[$option_doc:meta])* $option:ident = $name:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$option_doc])* $option,)+
        }

        impl Choice for $type {
            const NAMED: &'static [(&'static str, Self)] = &[$(($name, Self::$option)),+];
        }

        impl Default for $type {
            fn default() -> Self {
                Self::NAMED[0].1
            }
        }
    };
}
pub(crate) use choice;

choice! {
    /// How contacts and joints become motion.
    Solver {
        /// A second-order step with rigid constraints. Sweeps solve it, and Newton's method where they leave an error.
        Auto = "auto",
        /// Substeps of soft constraints with a relax pass, on SIMD lanes and threads.
        SoftStep = "soft-step",
        /// Classic sequential impulses.
        Impulse = "impulse",
        /// One sparse linear complementarity problem, solved by projected Gauss-Seidel.
        Lcp = "lcp",
        /// Penalty forces: every constraint is a stiff spring.
        Spring = "spring",
        /// Position-based rigid bodies (XPBD), with velocities derived from positions.
        Verlet = "verlet",
        /// The step of [`Solver::Auto`], with every island solved to the end by Newton's method.
        Global = "global",
    }
}

choice! {
    /// What [`Solver::Impulse`] keeps within a contact's bounds.
    Clamping {
        /// The sum of its impulses, so that a later sweep can take some back.
        Accumulated = "accumulated",
        /// Each impulse alone. Nothing can be taken back, so there is no warm start.
        Increment = "increment",
    }
}

choice! {
    /// How [`Solver::Impulse`] removes overlap and joint drift.
    Correction {
        /// By asking for a little extra speed, which the bodies keep.
        Baumgarte = "baumgarte",
        /// By a second solve that moves the bodies and leaves their velocities alone.
        Position = "position",
        /// No correction: errors stay.
        None = "none",
    }
}

choice! {
    /// The order of a step of [`Solver::Impulse`].
    StepOrder {
        /// Gravity, solve, move.
        Usual = "usual",
        /// Solve, gravity, move.
        GravityLast = "gravity-last",
        /// Gravity, move, solve.
        MoveFirst = "move-first",
    }
}

choice! {
    /// How two shapes are tested for contact.
    Detection {
        /// A routine for each pair of simple shapes, and GJK with EPA for the rest.
        Dedicated = "dedicated",
        /// GJK with EPA for every pair.
        Gjk = "gjk",
        /// Each moving body is its bounding sphere. Static shapes stay exact.
        Spheres = "spheres",
    }
}

choice! {
    /// How a contact gets more than one point.
    ManifoldMethod {
        /// All at once, by clipping one face against the other.
        Clip = "clip",
        /// One new point in each step, kept until it drifts.
        Cache = "cache",
        /// By asking again with one shape turned a little.
        Perturb = "perturb",
        /// Only the deepest point.
        Single = "single",
    }
}

choice! {
    /// Continuous collision detection: what stops a fast body from passing through a thin one.
    Ccd {
        /// Sweeps each fast pair, and gives it the contact that it has at the time of impact.
        Toi = "toi",
        /// Makes contacts with whatever a body could reach in the step, and lets the solver stop it.
        Speculative = "speculative",
        /// A speed limit.
        Clamp = "clamp",
        /// Nothing: fast bodies tunnel.
        Off = "off",
    }
}

choice! {
    /// Where liquid is simulated.
    LiquidDevice {
        /// On a hardware GPU if there is one with room for it, or else on the CPU.
        Auto = "auto",
        /// On the CPU, which gives the same bits on any number of threads.
        Cpu = "cpu",
        /// On a graphics adapter, even a software one. With none, liquid is refused.
        Gpu = "gpu",
    }
}
