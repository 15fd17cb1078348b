use glam::{Quat, Vec3, Vec3A};

use super::detector::{Detector, dedicated, find_separation};
use super::sweep::separation_along;
use crate::physics::math::Transform;
use crate::physics::settings::{Detection, ManifoldMethod};
use crate::physics::shape::{Convex, Hull};

const GJK: Detector = Detector { detection: Detection::Gjk, method: ManifoldMethod::Clip };

struct Random(fastrand::Rng);

impl Random {
    fn size(&mut self) -> f32 {
        0.1 + self.0.f32()
    }

    fn vector(&mut self) -> Vec3A {
        2.0 * Vec3A::new(self.0.f32(), self.0.f32(), self.0.f32()) - 1.0
    }

    fn placement(&mut self) -> Transform {
        Transform { rotation: Quat::from_scaled_axis((self.vector() * 3.0).into()), translation: self.vector() * 1.2 }
    }

    fn solids(&mut self) -> [Convex<'static>; 5] {
        [
            Convex::Sphere { radius: self.size() },
            Convex::Capsule { radius: 0.5 * self.size(), half_length: self.size() },
            Convex::Box { half: Vec3A::new(self.size(), self.size(), self.size()) },
            Convex::Cylinder { radius: self.size(), half_length: self.size() },
            Convex::Triangle([2.0 * self.vector(), 2.0 * self.vector()]),
        ]
    }
}

/// Slides B out along the best axis until it is `separation` from A. A separating-axis test is exact only in contact.
fn at_separation(a: &Convex, b: &Convex, b_in_a: Transform, separation: f32) -> Transform {
    let manifold = GJK.collide(a, b, &b_in_a, f32::MAX, None);
    let (_, closest) = find_separation(a, b, &b_in_a, f32::MAX, None, false);
    Transform { translation: b_in_a.translation + closest.axis * (separation - manifold.separation), ..b_in_a }
}

#[test]
fn gjk_and_epa_agree_with_every_dedicated_routine_on_depth_and_normal() {
    let mut random = Random(fastrand::Rng::with_seed(1));
    let mut compared = [[0; 5]; 5];
    let mut same_normal = 0;
    for round in 0..1500 {
        let (firsts, seconds) = (random.solids(), random.solids());
        for ((first, a), (second, b)) in (0..).zip(&firsts).flat_map(|a| (0..).zip(&seconds).map(move |b| (a, b))) {
            let mut b_in_a = random.placement();
            if dedicated(a, b, &b_in_a, 0.0).is_none() {
                continue;
            }
            if round % 2 == 0 || GJK.collide(a, b, &b_in_a, 0.02, None).separation > 0.0 {
                b_in_a = at_separation(a, b, b_in_a, -0.02 * random.0.f32());
            }
            let Some(special) = dedicated(a, b, &b_in_a, 0.02) else { continue };
            let general = GJK.collide(a, b, &b_in_a, 0.02, None);
            let case = format!("{a:?} {b:?} {b_in_a:?}: {special:?} against {general:?}");
            // The dedicated routines prefer a face to an edge by up to 1% of the radius.
            assert!((special.separation - general.separation).abs() < 0.006, "{case}");
            assert!(!special.is_empty() && !general.is_empty(), "{case}");
            if special.normal.dot(general.normal) > 0.999 {
                same_normal += 1;
            } else {
                assert!(
                    separation_along(a, b, &b_in_a, special.normal) > general.separation - 0.006,
                    "not a tie: {case}"
                );
            }
            compared[first][second] += 1;
        }
    }
    let pairs = compared.as_flattened().iter().filter(|&&count| count > 0).count();
    let total = compared.as_flattened().iter().sum::<u32>();
    assert_eq!(pairs, 13);
    assert!(same_normal as f32 > 0.97 * total as f32, "{same_normal} of {total}");
}

#[test]
fn a_capsule_lying_on_a_triangle_or_along_its_edge_has_the_points_that_clipping_gives() {
    let mut random = Random(fastrand::Rng::with_seed(3));
    let triangle = Convex::Triangle([3.0 * Vec3A::Z, 3.0 * Vec3A::X]);
    let capsule = Convex::Capsule { radius: 0.2, half_length: 0.9 };
    for round in 0..400 {
        let heading = random.vector().x * 3.0;
        let around = 0.3 + 2.5 * random.0.f32();
        let (heading, translation) = if round % 2 == 0 {
            (heading, Vec3A::new(random.size(), 0.195, random.size()))
        } else {
            (0.0, Vec3A::new(-0.195 * around.sin(), 0.195 * around.cos(), 3.0 * random.0.f32()))
        };
        let rotation = Quat::from_rotation_y(heading) * Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
        let b_in_a = Transform { rotation, translation };
        let special = dedicated(&triangle, &capsule, &b_in_a, 0.02).unwrap();
        let general = GJK.collide(&triangle, &capsule, &b_in_a, 0.02, None);
        assert_eq!((special.points().len(), special.flat), (2, round % 2 == 0), "{special:?}");
        for point in special.points() {
            assert!(
                general.points().any(|other| other.position.distance(point.position) < 0.005),
                "{special:?} against {general:?}"
            );
        }
    }
}

#[test]
fn a_hull_of_a_boxs_corners_collides_as_the_box_does_with_or_without_a_last_axis() {
    let mut random = Random(fastrand::Rng::with_seed(2));
    let mut hint = super::Hint::default();
    for _ in 0..2000 {
        let halves = [(); 2].map(|()| Vec3A::new(random.size(), random.size(), random.size()));
        let corner = |half: Vec3A, index: u32| {
            Vec3::from(half * Vec3A::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 })))
        };
        let hulls = halves.map(|half| Hull::new(&(0..8).map(|index| corner(half, index)).collect::<Vec<_>>()).unwrap());
        let [a, b] = halves.map(|half| Convex::Box { half });
        let [hull_a, hull_b] = hulls.each_ref().map(Convex::Hull);
        let b_in_a = at_separation(&a, &b, random.placement(), -0.002);
        let boxes = dedicated(&a, &b, &b_in_a, 0.02).unwrap();
        // Each test also gets the facet that the one before it found, the first of them for other shapes.
        for axis in
            [Some((boxes.normal + 0.1 * random.vector()).normalize()), None, Some(-boxes.normal), Some(boxes.normal)]
        {
            hint.axis = axis;
            let hulls = Detector::default().collide(&hull_a, &hull_b, &b_in_a, 0.02, Some(&mut hint));
            assert!((hulls.separation - boxes.separation).abs() < 0.003, "{hulls:?} against {boxes:?}");
            assert!((hulls.deepest().unwrap().separation - hulls.separation).abs() < 0.001, "{hulls:?}");
        }
    }
}
