//! The picture of cloth, soft bodies, particles, liquid and glass.

use image::RgbImage;

use super::is_red;
use super::render::render;

const FLOOR: &str = r#"
    camera = { position = [0, 2, 5], target = [0, 1, 0] }
    [[body]]
    kind = "static"
    shape = { type = "box", size = [400, 2, 400] }
    position = [0, -1, 0]
"#;
const RED: &str = "position = [0, 1, 0]\ncolor = '#e02020'\n";
const RED_BOX_BEHIND: &str = "[[body]]\nkind = 'static'\nshape = { type = 'box', size = [0.5, 0.5, 0.5] }\nposition = [0, 0.6, -2]\ncolor = '#e02020'\n";
const MIDDLE: (u32, u32) = (160, 90);

fn picture(tables: &[&str], options: &str) -> RgbImage {
    render(
        &format!("{FLOOR}{}", tables.concat()),
        &Vec::from_iter(format!("--size 320x180 {options}").split_whitespace()),
    )
}

fn count(image: &RgbImage, test: impl Fn([u8; 3]) -> bool) -> usize {
    image.pixels().filter(|pixel| test(pixel.0)).count()
}

fn water(depth: f32) -> String {
    format!("[[liquid]]\nsize = [1.6, 1.2, {depth}]\nspacing = 0.1\nposition = [0, 1, 0]\n")
}

#[test]
#[ignore = "needs a graphics adapter"]
fn skins_and_grains_show_from_either_side_and_cast_shadows() {
    let is_shaded = |[red, _, blue]: [u8; 3]| red < 150 && blue > red + 10 && blue < 175;
    for quality in ["--quality light", "--quality full"] {
        assert_eq!(count(&picture(&[], quality), is_shaded), 0);
        for table in [
            "[[cloth]]\nsize = [1, 1]\nangles = [90, 0, 0]\n",
            "[[cloth]]\nsize = [1, 1]\nangles = [-90, 0, 0]\n",
            "[[soft_body]]\nshape = { type = 'sphere', radius = 0.5 }\n",
            "[[balloon]]\nradius = 0.5\n",
            "[[grains]]\nradius = 0.05\n",
        ] {
            let image = picture(&[table, RED], quality);
            let counts = [count(&image, is_red), count(&image, is_shaded)];
            assert!(counts[0] > 1000 && counts[1] > 100, "{table} {quality}: {counts:?}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn sparks_have_their_colour_and_fade_with_age() {
    let sparks = "[world]\ngravity = [0, 0, 0]\n[[particles]]\nsize = [0.1, 0.1, 0.1]\nradius = 0.2\nlifetime = 1\n";
    let [prime, old] =
        [30, 55].map(|steps| picture(&[sparks, RED], &format!("--quality light --steps {steps}"))[MIDDLE].0);
    assert!(is_red(prime) && old[1] > prime[1] + 60 && old[0] > old[1] + 10, "{prime:?} {old:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn liquid_is_smooth_and_clear_and_bluer_where_it_is_thicker() {
    for quality in ["--quality light", "--quality full"] {
        let [thin, thick] = [0.2, 1.6].map(|depth| picture(&[&water(depth)], quality));
        let blueness = |image: &RgbImage| i32::from(image[MIDDLE].0[2]) - i32::from(image[MIDDLE].0[0]);
        assert!(blueness(&thin) > 20 && blueness(&thick) > blueness(&thin) + 20, "{quality}");
        let reds = Vec::from_iter((140..180).map(|x| thick[(x, 100)].0[0]));
        assert!(reds.windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 10), "{quality}: {reds:?}");
        let behind = picture(&[&water(0.2), RED_BOX_BEHIND], quality)[MIDDLE].0;
        assert!(behind[1] + 50 < thin[MIDDLE].0[1] && behind[0] > behind[1], "{quality}: {behind:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_body_in_front_of_liquid_hides_it_in_both_views_of_a_split() {
    let cube = "[[body]]\nkind = 'static'\nshape = { type = 'box', size = [0.3, 0.3, 0.3] }\nposition = [0, 1.3, 1.5]\ncolor = '#e02020'\n";
    for quality in ["light", "full"] {
        let image = render(
            &[FLOOR, &water(1.0), cube].concat(),
            &["--size", "640x280", "--solvers", "impulse,verlet", "--quality", quality],
        );
        for x in [161, 478] {
            let [red, _, blue] = image[(x + 30, 141)].0;
            assert!(is_red(image[(x, 141)].0) && blue > red + 40, "{quality} at {x}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn particles_are_coloured_by_speed() {
    let [still, fast] = ["", "velocity = [0, 0, 9]\n"]
        .map(|velocity| picture(&[&water(1.0), velocity], "--quality light --liquid speed"));
    assert!(count(&still, is_red) == 0 && count(&fast, is_red) > 1000);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn glass_and_still_water_tint_what_is_behind_them() {
    let pane =
        "[[body]]\nkind = 'static'\nglass = true\nshape = { type = 'box', size = [2, 2, 0.1] }\nposition = [0, 1, 0]\n";
    let pond = "[[water]]\nsize = [2, 2, 0.1]\nposition = [0, 1, 0]\n";
    let bare = picture(&[RED_BOX_BEHIND], "--quality light")[MIDDLE].0;
    for table in [pane, pond] {
        let seen = picture(&[table, RED_BOX_BEHIND], "--quality light")[MIDDLE].0;
        assert!(seen[0] > seen[1] + 40 && seen[2] > bare[2] + 5, "{table}: {seen:?} {bare:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn wind_attractors_and_drains_leave_a_faint_mark() {
    let bare = picture(&[], "--quality light");
    for table in [
        "[[wind]]\n",
        "[[attractor]]\nradius = 1\nposition = [0, 1, 0]\n",
        "[[drain]]\nsize = [1, 1, 1]\nposition = [0, 1, 0]\n",
    ] {
        let marked = picture(&[table], "--quality light").pixels().zip(bare.pixels()).filter(|(a, b)| a != b).count();
        assert!((50..6000).contains(&marked), "{table}: {marked}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_floor_is_darker_at_the_foot_of_a_wall_in_the_full_picture() {
    let wall = "[[body]]\nkind = 'static'\nshape = { type = 'box', size = [6, 1, 0.2] }\nposition = [0, 0.5, -0.1]\n";
    let darkening = |quality| {
        let [bare, walled] = ["", wall].map(|table| picture(&[table], quality)[(160, 132)].0[0]);
        bare.saturating_sub(walled)
    };
    let found = ["--quality light", "--quality full"].map(darkening);
    assert!(found[0] < 3 && found[1] > 8, "{found:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn liquid_on_the_gpu_looks_as_it_does_on_the_cpu() {
    let options = |device| format!("--quality light --steps 5 --set liquid_device={device}");
    let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
        count(&picture(&[&water(1.0)], &options(device)), |[red, _, blue]| blue > red.saturating_add(70))
    });
    assert!(cpu > 2000 && cpu.abs_diff(gpu) < cpu / 20, "{cpu} {gpu}");
}
