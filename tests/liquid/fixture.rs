//! Tanks, blocks of liquid, and what is measured of them.

pub use topple::physics::*;

pub const G: f64 = 9.81;

pub struct Rig {
    pub world: World,
}

/// What the spacing is multiplied by in a costly scene whose bounds hold at either spacing. A software adapter is some
/// twenty times slower than the CPU's own code, and twice the spacing is a sixteenth of the work.
pub fn coarseness(device: LiquidDevice) -> f32 {
    if device == LiquidDevice::Gpu { 2.0 } else { 1.0 }
}

pub fn water(size: [f32; 3], spacing: f32) -> Liquid {
    let mut liquid = Liquid::default();
    (liquid.size, liquid.spacing) = (Some(size.into()), spacing);
    liquid
}

pub fn tap(radius: f32, speed: f32, spacing: f32) -> Liquid {
    let (mut liquid, mut tap) = (Liquid::default(), Tap::default());
    (tap.radius, tap.speed) = (radius, speed);
    (liquid.tap, liquid.spacing) = (Some(tap), spacing);
    liquid
}

pub fn matter(liquid: Liquid, [x, y, z]: [f64; 3]) -> MatterDef {
    MatterDef::new(Substance::Liquid(liquid)).at(x, y, z)
}

pub fn solid(shape: Shape, [x, y, z]: [f64; 3], density: f32) -> BodyDef {
    let mut def = BodyDef::new(shape).at(x, y, z);
    def.mass = Mass::Density(density);
    def
}

/// A floor and four walls, and perhaps a lid, round a space that stands on the origin.
pub fn box_parts(inside: [f32; 3], thickness: f32, has_lid: bool) -> Vec<Part> {
    let inside = Vec3::from(inside);
    let sides = (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).filter(|&side| has_lid || side != (1, 1.0));
    let part = |(axis, sign): (usize, f32)| {
        let mut size = inside + 2.0 * thickness;
        size[axis] = thickness;
        let center = Vec3::AXES[axis] * sign * 0.5 * (inside[axis] + thickness) + Vec3::Y * 0.5 * inside.y;
        Part::new(Shape::Box { size }).at(center.x, center.y, center.z)
    };
    sides.map(part).collect()
}

pub fn bucket(inside: [f32; 3], thickness: f32, has_lid: bool) -> Shape {
    Shape::Compound(Compound::new(box_parts(inside, thickness, has_lid)).unwrap())
}

/// A closed surface about the y axis, through points that each give a radius and a height.
pub fn lathe(profile: &[(f32, f32)], sides: u32) -> Mesh {
    let turn = |side: u32| Quat::from_rotation_y(std::f32::consts::TAU * side as f32 / sides as f32);
    let vertices =
        profile.iter().flat_map(|&(radius, y)| (0..sides).map(move |side| turn(side) * Vec3::new(radius, y, 0.0)));
    let quad = |ring: u32, side: u32| {
        let [a, b] = [side, (side + 1) % sides].map(|side| ring * sides + side);
        [[a, b, b + sides], [a, b + sides, a + sides]]
    };
    let triangles = (0..profile.len() as u32 - 1).flat_map(|ring| (0..sides).flat_map(move |side| quad(ring, side)));
    Mesh::new(vertices.collect(), triangles.collect()).unwrap()
}

pub fn ball_mesh(radius: f32) -> Mesh {
    let point = |ring: u8| (f32::from(ring) * std::f32::consts::PI / 12.0).sin_cos();
    let profile: Vec<_> = (0..=12)
        .map(point)
        .map(|(sine, cosine)| (radius * (sine.max(0.0) * 1e4).round() / 1e4, -radius * cosine))
        .collect();
    lathe(&profile, 24)
}

#[track_caller]
pub fn assert_near(what: &str, measured: f64, expected: f64, tolerance: f64) {
    println!("{what}: {measured:.4}, for {expected:.4} ± {tolerance:.4}");
    assert!((measured - expected).abs() <= tolerance, "{what} is {measured}, not within {tolerance} of {expected}");
}

impl Rig {
    pub fn new(device: LiquidDevice) -> Self {
        #[cfg(feature = "app")]
        topple::compute::install();
        let mut settings = Settings::default();
        settings.liquid_device = device;
        Self { world: World::new(settings).unwrap() }
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = *self.world.settings();
        change(&mut settings);
        self.world.set_settings(settings).unwrap();
    }

    pub fn weightless(device: LiquidDevice) -> Self {
        let mut rig = Self::new(device);
        rig.configure(|settings| settings.gravity = Vec3::ZERO);
        rig
    }

    /// With thick, slippery walls 3 m high.
    pub fn tank(device: LiquidDevice, length: f32, width: f32) -> Self {
        let mut rig = Self::new(device);
        rig.walls(box_parts([length, 3.0, width], 0.5, false));
        rig
    }

    pub fn walls(&mut self, parts: Vec<Part>) {
        for part in parts {
            self.fix(part.shape, part.position.as_dvec3().into());
        }
    }

    pub fn fix(&mut self, shape: Shape, [x, y, z]: [f64; 3]) -> BodyId {
        let mut def = BodyDef::new(shape).at(x, y, z).of_kind(BodyKind::Static);
        def.friction = 0.0;
        self.add(def)
    }

    pub fn add(&mut self, def: BodyDef) -> BodyId {
        self.world.add_body(def).unwrap()
    }

    pub fn put(&mut self, liquid: Liquid, center: [f64; 3]) -> MatterId {
        self.world.add_matter(matter(liquid, center)).unwrap()
    }

    /// Stands a block on the floor.
    pub fn stand(&mut self, liquid: Liquid, x: f64) -> MatterId {
        self.put(liquid, [x, 0.5 * f64::from(liquid.size.unwrap().y), 0.0])
    }

    /// It holds 13.5 kg of water, and stands on the origin.
    pub fn add_full_pail(&mut self, mass: f32, kind: BodyKind, velocity: Vec3) -> BodyId {
        let mut def = solid(bucket([0.3, 0.3, 0.3], 0.01, false), [0.0, 0.01, 0.0], 1.0).of_kind(kind);
        (def.mass, def.velocity) = (Mass::Total(mass), velocity);
        let pail = self.add(def);
        let mut filling = matter(water([0.3, 0.15, 0.3], 0.05), [0.0, 0.085, 0.0]);
        filling.velocity = velocity;
        self.world.add_matter(filling).unwrap();
        pail
    }

    pub fn run(&mut self, steps: usize) {
        self.watch(steps, |_| ());
    }

    /// Measures after each step.
    pub fn watch<T>(&mut self, steps: usize, mut measure: impl FnMut(&Self) -> T) -> Vec<T> {
        let step = |_| {
            self.world.step();
            assert_eq!(self.world.liquid_notice(), None);
            measure(self)
        };
        let measures = (0..steps).map(step).collect();
        let is_on_gpu = self.world.settings().liquid_device == LiquidDevice::Gpu;
        assert!(self.stats().particles == 0 || self.stats().on_gpu == is_on_gpu);
        measures
    }

    pub fn stats(&self) -> LiquidStats {
        self.world.liquid_stats()
    }

    /// The root of the mean square.
    pub fn speed(&self) -> f64 {
        f64::from(2.0 * self.stats().kinetic_energy / self.stats().mass).sqrt()
    }

    pub fn points(&self, id: MatterId) -> Vec<MatterPoint> {
        self.world.matter(id).unwrap().points()
    }

    pub fn count_where(&self, id: MatterId, test: impl Fn(DVec3) -> bool) -> usize {
        self.points(id).into_iter().filter(|point| test(point.position)).count()
    }

    pub fn center(&self, id: MatterId) -> DVec3 {
        let points = self.points(id);
        points.iter().map(|point| point.position).sum::<DVec3>() / points.len() as f64
    }

    pub fn body(&self, id: BodyId) -> BodyRef<'_> {
        self.world.body(id).unwrap()
    }

    /// Runs for so many steps. Returns the most energy that matter and bodies had, over what they began with.
    pub fn peak_energy(&mut self, steps: usize) -> f64 {
        let height = |mass: f32, position: DVec3| G * f64::from(mass) * position.y;
        let of_point = |(point, mass): (MatterPoint, f32)| {
            f64::from(0.5 * mass * point.velocity.length_squared()) + height(mass, point.position)
        };
        let of_matter = |matter: MatterRef| matter.points().into_iter().zip(matter.masses()).map(of_point).sum::<f64>();
        let of_body = |body: BodyRef| f64::from(body.kinetic_energy()) + height(body.mass(), body.pose().position);
        let energy = |rig: &Self| {
            let bodies = rig.world.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
            rig.world.all_matter().map(of_matter).chain(bodies.map(of_body)).sum::<f64>()
        };
        let first = energy(self);
        self.watch(steps, energy).into_iter().fold(0.0, f64::max) / first
    }

    /// Of all matter and all dynamic bodies.
    pub fn momentum(&self) -> Vec3 {
        let of_matter = |matter: MatterRef| {
            matter.points().iter().zip(matter.masses()).map(|(point, mass)| point.velocity * mass).sum::<Vec3>()
        };
        let bodies = self.world.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
        self.world.all_matter().map(of_matter).chain(bodies.map(|body| body.velocity() * body.mass())).sum()
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The times at which values, one for each step, pass through zero.
pub fn crossings(values: &[f64]) -> Vec<f64> {
    let pairs = values.windows(2).enumerate().filter(|(_, pair)| pair[0] * pair[1] < 0.0);
    pairs.map(|(step, pair)| (step as f64 + 1.0 + pair[0] / (pair[0] - pair[1])) / 60.0).collect()
}
