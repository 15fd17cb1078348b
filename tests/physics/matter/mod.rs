//! Cloth, soft bodies, balloons, particles and fields.

mod balloons;
mod cloth;
mod cloth_contact;
mod coupling;
mod fields;
mod folds;
mod freezing;
mod handling;
mod layers;
mod machines;
mod mixtures;
mod particles;
mod sleep;
mod soft_bodies;
mod solids;
mod vessels;

use crate::physics::fixture::*;

fn rig() -> Rig {
    Rig::new(Solver::Auto)
}

fn sheet(size: f32, points: u32, change: impl FnOnce(&mut Cloth)) -> MatterDef {
    let mut cloth = Cloth::default();
    (cloth.size, cloth.resolution) = ([size; 2], [points; 2]);
    change(&mut cloth);
    MatterDef::new(Substance::Cloth(cloth))
}

fn jelly(shape: Shape, spacing: f32, change: impl FnOnce(&mut SoftBody)) -> MatterDef {
    let mut body = SoftBody::new(shape);
    body.spacing = spacing;
    change(&mut body);
    MatterDef::new(Substance::SoftBody(body))
}

fn jelly_cube(side: f32, cells: u8) -> MatterDef {
    jelly(Shape::cuboid(side, side, side), side / f32::from(cells), |_| {})
}

fn balloon(change: impl FnOnce(&mut Balloon)) -> MatterDef {
    let mut balloon = Balloon::default();
    change(&mut balloon);
    MatterDef::new(Substance::Balloon(balloon))
}

fn particles(change: impl FnOnce(&mut Particles)) -> MatterDef {
    let mut particles = Particles::default();
    change(&mut particles);
    MatterDef::new(Substance::Particles(particles))
}

fn grains(size: [f32; 3], radius: f32) -> MatterDef {
    particles(|grains| (grains.size, grains.radius, grains.collide) = (Some(size.into()), radius, true))
}

/// One of each kind, about 0.6 m across.
fn samples() -> [(&'static str, MatterDef); 5] {
    [
        ("cloth", sheet(0.8, 14, |_| {})),
        ("soft body", jelly(Shape::Sphere { radius: 0.3 }, 0.15, |body| body.density = 200.0)),
        ("balloon", balloon(|balloon| (balloon.radius, balloon.resolution) = (0.3, 3))),
        ("grains", grains([0.4; 3], 0.04)),
        ("particles", particles(|particles| particles.size = Some(Vec3::splat(0.25)))),
    ]
}

trait Arrange: Sized {
    fn launched(self, velocity: Vec3) -> Self;
    fn rotated(self, rotation: Quat) -> Self;
    fn pinned(self, min: [f64; 3], max: [f64; 3], body: Option<BodyId>) -> Self;

    /// By the four edges of a level sheet of this size, centred over the origin.
    fn pinned_by_rim(self, size: f64) -> Self {
        let (edge, far) = (0.5 * size - 1e-3, 100.0);
        let pinned = self.pinned([-far; 3], [-edge, far, far], None).pinned([edge, -far, -far], [far; 3], None);
        pinned.pinned([-far; 3], [far, far, -edge], None).pinned([-far, -far, edge], [far; 3], None)
    }

    /// Upright in the XY plane, by its points above `height`.
    fn hung_above(self, height: f64) -> Self {
        self.rotated(upright()).pinned([-100.0, height - 1e-3, -100.0], [100.0; 3], None)
    }
}

impl Arrange for MatterDef {
    fn launched(mut self, velocity: Vec3) -> Self {
        self.velocity = velocity;
        self
    }

    fn rotated(mut self, rotation: Quat) -> Self {
        self.rotation = rotation;
        self
    }

    fn pinned(mut self, min: [f64; 3], max: [f64; 3], body: Option<BodyId>) -> Self {
        let mut pin = Pin::new(min.into(), max.into());
        pin.body = body;
        self.pins.push(pin);
        self
    }
}

fn upright() -> Quat {
    Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)
}

fn field(effect: Effect, position: [f64; 3], size: Option<[f32; 3]>) -> FieldDef {
    let mut def = FieldDef::new(effect);
    (def.position, def.size) = (position.into(), size.map(Vec3::from));
    def
}

fn wind(velocity: Vec3, gust: f32) -> FieldDef {
    let mut wind = Wind::default();
    (wind.velocity, wind.gust) = (velocity, gust);
    FieldDef::new(Effect::Wind(wind))
}

impl Rig {
    fn put(&mut self, def: MatterDef) -> MatterId {
        self.add_matter(def).unwrap()
    }

    fn points(&self, id: MatterId) -> Vec<MatterPoint> {
        self.matter(id).expect("the matter was lost").points()
    }

    fn places(&self, id: MatterId) -> Vec<Vec3> {
        self.points(id).iter().map(|point| point.position.as_vec3()).collect()
    }

    fn corners(&self, id: MatterId) -> [Vec3; 2] {
        let places = self.places(id).into_iter();
        places.fold([Vec3::MAX, Vec3::MIN], |[low, high], place| [low.min(place), high.max(place)])
    }

    fn fastest(&self, id: MatterId) -> f32 {
        self.points(id).iter().map(|point| point.velocity.length()).fold(0.0, f32::max)
    }

    fn weight(&self, id: MatterId) -> f32 {
        self.matter(id).unwrap().masses().iter().sum()
    }

    /// The sum over its points of their mass times a value of their position and velocity.
    fn total(&self, id: MatterId, value: impl Fn(Vec3, Vec3) -> Vec3) -> Vec3 {
        let points = self.points(id).into_iter().zip(self.matter(id).unwrap().masses());
        let parts = points.map(|(point, mass)| (value(point.position.as_vec3(), point.velocity) * mass).as_dvec3());
        parts.sum::<DVec3>().as_vec3()
    }

    fn middle(&self, id: MatterId) -> Vec3 {
        self.total(id, |position, _| position) / self.weight(id)
    }

    fn drift(&self, id: MatterId) -> Vec3 {
        self.total(id, |_, velocity| velocity) / self.weight(id)
    }

    fn volume(&self, id: MatterId) -> f32 {
        let (places, middle) = (self.places(id), self.middle(id));
        let triangles = self.matter(id).unwrap().triangles().iter();
        let corners = triangles.map(|triangle| triangle.map(|corner| places[corner as usize] - middle));
        corners.map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum()
    }

    /// The same matter again, with each point changed.
    fn remake(&mut self, id: MatterId, mut change: impl FnMut(usize, &mut MatterPoint)) -> MatterId {
        let mut def = self.matter(id).unwrap().to_def();
        def.state.as_mut().unwrap().points.iter_mut().enumerate().for_each(|(index, point)| change(index, point));
        self.remove_matter(id).unwrap();
        self.put(def)
    }

    /// How many times an edge of one surface passes through a triangle of another, or of the same.
    fn crossings(&self, ids: [MatterId; 2]) -> f32 {
        let [(edges, ours), (faces, theirs)] = ids.map(|id| (self.matter(id).unwrap().triangles(), self.places(id)));
        let mut edges: Vec<_> = edges.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        let left = |&[a, b]: &[u32; 2]| ours[a as usize].x.min(ours[b as usize].x);
        edges.sort_by(|a, b| left(a).total_cmp(&left(b)));
        let widest = edges
            .iter()
            .map(|edge| ours[edge[0] as usize].x.max(ours[edge[1] as usize].x) - left(edge))
            .fold(0.0, f32::max);
        let crossings = faces.iter().map(|face| {
            let [a, b, c] = face.map(|corner| theirs[corner as usize]);
            let (low, high, normal) = (a.min(b).min(c), a.max(b).max(c), (b - a).cross(c - a));
            let pierces = |edge: &&[u32; 2]| {
                let [from, to] = edge.map(|end| ours[end as usize]);
                let is_near = from.min(to).cmple(high).all() && from.max(to).cmpge(low).all();
                is_near && !(ids[0] == ids[1] && edge.iter().any(|end| face.contains(end))) && {
                    let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| (p - from).cross(q - from).dot(to - from) > 0.0);
                    normal.dot(from - a) * normal.dot(to - a) < 0.0 && sides == [sides[0]; 3]
                }
            };
            let [first, last] = [low.x - widest, high.x].map(|x| edges.partition_point(|edge| left(edge) < x));
            edges[first..last].iter().filter(pierces).count()
        });
        crossings.sum::<usize>() as f32
    }

    /// The highest that a measure gets.
    fn peak(&mut self, seconds: f32, measure: impl Fn(&Self) -> f32) -> f32 {
        self.peaks(seconds, &[()], |rig, ()| [measure(rig)])[0][0]
    }
}
