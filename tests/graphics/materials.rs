//! The picture of materials, surroundings and painted meshes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::RgbImage;
use topple::physics::Choice;
use topple::scene::{Material, Surroundings};

use super::render::render;
use super::{is_red, red_box_scene};

/// The middle of a face that fills the view.
fn face(body: &str, quality: &str) -> RgbImage {
    let scene = format!("camera = {{ position = [0, 0, 1], target = [0, 0, 0] }}\n[[body]]\nkind = 'static'\n{body}");
    render(&scene, &["--size", "96x96", "--quality", quality])
}

/// The mean second difference between pixels so far apart, in levels of green. A smooth gleam has next to none.
fn change(image: &RgbImage, [right, down]: [u32; 2]) -> f32 {
    let green = |x, y, steps: u32| f32::from(image[(x + steps * right, y + steps * down)][1]);
    let places = (0..80).flat_map(|x| (0..80).map(move |y| (x, y)));
    places.map(|(x, y)| (green(x, y, 0) - 2.0 * green(x, y, 1) + green(x, y, 2)).abs()).sum::<f32>() / 6400.0
}

fn difference(a: &RgbImage, b: &RgbImage) -> f32 {
    a.iter().zip(b.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}

#[test]
#[ignore = "needs a graphics adapter"]
fn grain_and_brushing_run_along_the_body_and_turn_with_it() {
    for (material, quality) in [("wood", "light"), ("wood", "full"), ("steel", "light")] {
        for (keys, is_level) in [
            ("size = [4, 1, 0.2] }", true),
            ("size = [1, 4, 0.2] }", false),
            ("size = [4, 1, 0.2] }\nangles = [0, 0, 90]", false),
        ] {
            let image = face(&format!("material = '{material}'\nshape = {{ type = 'box', {keys}"), quality);
            let [along, across] =
                [is_level, !is_level].map(|level| change(&image, if level { [4, 0] } else { [0, 4] }));
            assert!(across > 2.0 * along, "{material}, {keys}: {along} and {across}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn two_halves_with_one_pattern_look_like_the_whole() {
    let block = |width: f32, x: f32, offset: f32| {
        let place = format!("shape = {{ type = 'box', size = [{width}, 2, 0.2] }}\nposition = [{x}, 0, 0]");
        format!("{place}\nmaterial = 'wood'\npattern = {{ along = 'y', size = 0.5, offset = [{offset}, 0, 0] }}\n")
    };
    let halves = |shift: f32| [block(1.0, -0.5, -shift), block(1.0, 0.5, shift)].join("[[body]]\nkind = 'static'\n");
    let [whole, matched, unmatched] = [block(2.0, 0.0, 0.0), halves(0.5), halves(0.0)].map(|body| face(&body, "light"));
    assert!(difference(&whole, &matched) < 0.25 * difference(&whole, &unmatched));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn no_two_materials_look_alike_and_all_take_the_same_draw_calls() {
    let ball = |(index, (name, _)): (usize, &(&str, _))| {
        format!(
            "[[body]]\nmaterial = '{name}'\nshape = {{ type = 'box', size = [1, 1, 1] }}\nposition = [{index}, 0, 0]\n"
        )
    };
    let row: String = Material::NAMED.iter().enumerate().map(ball).collect();
    let camera = "camera = { position = [5, 0, 9], target = [5, 0, 0], fov = 6.36, orthographic = true }\n";
    let image = render(&[camera, &row].concat(), &["--size", "704x64", "--quality", "light"]);
    let swatches =
        Vec::from_iter((0..11).map(|index| image::imageops::crop_imm(&image, 64 * index + 8, 8, 48, 48).to_image()));
    for (second, first) in (0..11).flat_map(|second| (0..second).map(move |first| (second, first))) {
        let names = [first, second].map(|index| Material::NAMED[index].0);
        assert!(difference(&swatches[first], &swatches[second]) > 8.0, "{names:?}");
    }
    let opaque = row.replace("glass", "wood");
    let [mixed, alike] =
        [&opaque, &ball((0, &Material::NAMED[1]))].map(|scene| super::render::cost(scene)["draw_calls"].clone());
    assert_eq!(mixed, alike);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn each_surroundings_has_its_own_floor_and_a_floor_keeps_a_colour_that_it_is_given() {
    let picture = |scene: String| render(&scene, &["--size", "160x90", "--quality", "light"]);
    let floors = Surroundings::NAMED.iter().map(|(name, _)| {
        let scene = format!("surroundings = '{name}'\n{}", red_box_scene(0.0));
        let image = picture(scene.clone());
        assert!(is_red(image[(80, 46)].0), "{name}");
        let painted = picture(scene.replace("kind = \"static\"", "kind = 'static'\ncolor = '#2040e0'"))[(30, 80)];
        assert!(painted[2] > painted[0].saturating_add(80), "{name}: {painted:?}");
        image::imageops::crop_imm(&image, 0, 60, 160, 30).to_image()
    });
    let floors = Vec::from_iter(floors);
    assert!((0..floors.len()).all(|second| (0..second).all(|first| difference(&floors[first], &floors[second]) > 5.0)));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_mesh_shows_its_texture_the_right_way_up_unless_the_body_has_a_colour() {
    let mut file = std::io::Cursor::new(Vec::new());
    let pixel = |_, y| image::Rgb(if y < 4 { [224, 32, 32] } else { [32, 32, 224] });
    RgbImage::from_fn(8, 8, pixel).write_to(&mut file, image::ImageFormat::Png).unwrap();
    let mesh = format!(
        "shape = {{ type = 'mesh', vertices = [[-2, -1, 0], [2, -1, 0], [0, 1, 0]], triangles = [[0, 1, 2]], textures = ['{}'], \
         paint = [[255, 255, 255, 1, 0, 1], [255, 255, 255, 1, 1, 1], [255, 255, 255, 1, 0.5, 0]] }}",
        BASE64_STANDARD.encode(file.into_inner())
    );
    for quality in ["light", "full"] {
        let [own, green] = ["", "\ncolor = '#20e020'"].map(|color| face(&[&mesh, color].concat(), quality));
        let [top, bottom, green] = [own[(48, 10)], own[(48, 86)], green[(48, 10)]].map(|pixel| pixel.0);
        assert!(is_red(top) && is_red([bottom[2], bottom[1], bottom[0]]), "{top:?} {bottom:?}");
        assert!(is_red([green[1], green[0], green[2]]), "{green:?}");
    }
}

/// A sheet far from the rest widens the part of the floor that looks for shadows to the whole view.
#[test]
#[ignore = "needs a graphics adapter"]
fn the_floor_that_looks_for_no_shadow_loses_none() {
    let tall = "[[body]]\nshape = { type = 'capsule', radius = 0.2, length = 3 }\nposition = [-3, 2, 1]\nangles = [20, 0, 30]\n";
    let rope = "[[joint]]\ntype = 'distance'\nbodies = ['body-2']\nanchor = [4, 3, 2]\nsecond_anchor = [0, 1, 0]\n";
    let grains = "[[grains]]\nradius = 0.1\nposition = [3, 2, 0]\n";
    let flag = "[[cloth]]\nsize = [1, 1]\nposition = [2, 3, 3]\n";
    let far = "[[cloth]]\nsize = [1, 1]\nposition = [0, 900, 2000]\n";
    for thing in [tall, rope, grains, flag] {
        let [narrow, whole] = ["", far].map(|far| {
            render(&[&red_box_scene(0.0), thing, far].concat(), &["--size", "240x135", "--quality", "light"])
        });
        assert!(narrow.iter().zip(whole.iter()).all(|(a, b)| a.abs_diff(*b) <= 2), "{thing}");
    }
}
