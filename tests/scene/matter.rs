use topple::physics::{DVec3, Effect, MatterPoint, Substance, Vec3};
use topple::scene::{Color, Group, Scene, SceneField, SceneMatter, Stage};

use crate::scene::{CUBE, MATTER_SAMPLE, assert_refused, names, parse, run};

fn points(stage: &Stage) -> Vec<Vec<MatterPoint>> {
    stage.matter().iter().map(|matter| matter.points()).collect()
}

#[test]
fn every_key_of_matter_and_fields_is_read_and_written_back() {
    let scene = parse(MATTER_SAMPLE);
    let matter: Vec<_> = scene.matter.iter().map(|each| &*each.name).collect();
    assert_eq!(matter, ["flag", "soft_body-1", "balloon-1", "sparks", "grains-1", "honey"]);
    assert_eq!(scene.fields.iter().map(SceneField::kind).collect::<Vec<_>>(), ["wind", "attractor", "water", "drain"]);
    assert_eq!((names(&scene), scene.bodies[0].glass), (vec!["pole", "stack-7", "stack-8"], true));

    let [flag, _, _, sparks, grains, honey] = &scene.matter[..] else { panic!() };
    assert_eq!(flag.def.pins.iter().map(|pin| pin.body).collect::<Vec<_>>(), [Some(0), None]);
    assert!(matches!(flag.def.substance, Substance::Cloth(cloth) if cloth.tear == Some(4000.0)));
    let Substance::Particles(spray) = sparks.def.substance else { panic!() };
    assert_eq!((spray.size, spray.emitter.unwrap().spread), (None, 25f64.to_radians() as f32));
    assert_eq!(sparks.def.state.as_ref().unwrap().points[1].velocity, Vec3::new(1.0, 1.0, 0.0));
    assert!(matches!(grains.def.substance, Substance::Particles(grains) if grains.collide));
    assert!(matches!(honey.def.substance, Substance::Liquid(liquid) if liquid.tap.unwrap().limit == 200));
    assert!(matches!(scene.fields[0].def.effect, Effect::Wind(wind) if wind.gust == 0.5));

    // No value in the sample is a default, so each of its lines must come back.
    let text = scene.to_toml();
    let is_respelled = |line: &&str| {
        ["version", "pin", "emitter", "count", "first", "[[stack"].iter().any(|key| line.starts_with(key))
    };
    MATTER_SAMPLE.lines().filter(|line| !is_respelled(line)).for_each(|line| assert!(text.contains(line), "{line}"));
    assert_eq!(parse(&text), scene);
}

#[test]
fn frozen_matter_is_saved_as_it_stands_and_opens_frozen() {
    let tables = ["cloth", "balloon", "particles", "grains", "liquid"].into_iter().zip(0..);
    let table = |(name, place): (&str, u8)| format!("[[{name}]]\nfrozen = true\nposition = [{}, 0, 0]\n", 4 * place);
    let scene = parse(&tables.map(table).collect::<String>());
    assert_eq!(parse(&scene.to_toml()), scene);
    let stage = scene.build().unwrap();
    let mut resumed = parse(&stage.to_scene().to_toml()).build().unwrap();
    run(&mut resumed, 3);
    for (now, then) in points(&resumed).iter().zip(points(&stage)) {
        assert_eq!(now.len(), then.len());
        assert!(now.iter().zip(then).all(|(now, then)| now.position.distance(then.position) < 1e-5));
    }
}

#[test]
fn a_bare_table_has_defaults_and_makes_points() {
    let scene = parse(&format!("[[cloth]]\n[[soft_body]]\n{CUBE}\n[[balloon]]\n[[particles]]\n[[grains]]\n[[liquid]]"));
    let stage = scene.build().unwrap();
    assert!(stage.matter().iter().all(|matter| matter.point_count() > 100));
    assert_eq!(parse(&scene.to_toml()), scene);
}

#[test]
fn bad_matter_is_refused_at_its_line_with_the_cause() {
    let open = "shape = { type = 'mesh', vertices = [[0, 0, 0], [0, 0, 1], [1, 0, 0]], triangles = [[0, 1, 2]] }";
    for (text, cause) in [
        ("[[cloth]]\nresolution = [100000, 100000]", "must be between 2 and 512"),
        ("[[cloth]]\nsize = [1, 1, 1]", "a list of 2 numbers"),
        ("[[cloth]]\nmass = 0,5", "decimal comma"),
        ("[[cloth]]\nstrech = 5", "did you mean `stretch`"),
        ("[[cloth]]\npin = [{ min = [0, 0, 0] }]", "this pin has no `max`"),
        ("[[cloth]]\npin = [{ min = [1, 1, 1], max = [0, 0, 0] }]", "no higher than its `max`"),
        ("[[cloth]]\npin = [{ min = [0, 0, 0], max = [1, 1, 1], body = 'mast' }]", "unknown body `mast`"),
        ("[[cloth]]\npoints = [[0, 0, 0]]", "`points`"),
        ("[[cloth]]\nname = 'a'\n[[liquid]]\nname = 'a'", "duplicate name"),
        (&format!("[[soft_body]]\n{CUBE}\npoisson = 0.5"), "must be below 0.5"),
        (&format!("[[soft_body]]\n{CUBE}\nspacing = 0.0001"), "would fit"),
        (&format!("[[soft_body]]\n{open}"), "open mesh"),
        ("[[liquid]]\nsize = [100, 100, 100]\nspacing = 0.01", "would fit"),
        ("[[liquid]]\nspacing = 0.007\n[[liquid]]\nspacing = 0.007", "would fit"),
        ("[[liquid]]\npin = []", "unknown key `pin`"),
        ("[[liquid]]\nvelocities = [[0, 0, 0]]", "needs `points`"),
        ("[[liquid]]\npoints = [[0, 0, 0]]\nvelocities = []", "one for each of the 1 points"),
        ("[[particles]]\nradius = 0.1\n[particles.emitter]\nradius = -1", "`radius` must be between 0 and"),
        ("[[particles]]\nemitter = { spread = 200 }", "between 0 and 180"),
        ("[[water]]", "`size` must be given"),
        (&"[[wind]]\n".repeat(257), "limit of 256 fields"),
        (&"[[balloon]]\n".repeat(1001), "limit of 1000 pieces"),
    ] {
        assert_refused(text, cause);
    }
    let sheets = "cloth = [".to_owned() + &"{ resolution = [512, 512] },".repeat(4) + "]";
    assert_refused(&sheets, "limit of 1000000 points");
}

#[test]
fn a_saved_state_opens_with_every_point_where_it_was() {
    let mut stage = parse(MATTER_SAMPLE).build().unwrap();
    let start = points(&stage);
    run(&mut stage, 20);
    assert!(start.iter().zip(points(&stage)).all(|(start, now)| *start != now));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.toml");
    stage.to_scene().save(&path).unwrap();
    let reopened = Scene::load(&path).unwrap();
    assert_eq!(reopened, stage.to_scene());

    let mut resumed = reopened.build().unwrap();
    for (before, after) in points(&stage).iter().zip(points(&resumed)) {
        assert_eq!(before.len(), after.len());
        let is_near =
            |(a, b): (&MatterPoint, MatterPoint)| a.position.distance(b.position) < 1e-5 && a.velocity == b.velocity;
        assert!(before.iter().zip(after).all(is_near));
    }
    run(&mut stage, 10);
    run(&mut resumed, 10);
    let pairs = points(&stage).concat().into_iter().zip(points(&resumed).concat());
    assert!(pairs.map(|(a, b)| a.position.distance(b.position)).fold(0.0, f64::max) < 1e-3);
}

#[test]
fn a_stage_names_and_tags_matter_and_fields() {
    let scene = parse(MATTER_SAMPLE);
    let mut stage = scene.build().unwrap();
    let before = stage.directory();
    let (flag, water) = (before.matter("flag").unwrap(), before.field("water-1").unwrap());
    assert_eq!(stage.matter_color(stage.find_matter(flag).unwrap()), Some(Color([0xc0, 0x39, 0x2b])));
    assert_eq!(stage.field_name(stage.find_field(water).unwrap()), Some("water-1"));
    assert!(stage.is_glass(stage.find(before.body("pole").unwrap()).unwrap()));

    stage.add_group(&scene.clone().into()).unwrap();
    [flag, water].into_iter().for_each(|tag| stage.remove_tagged(tag).unwrap());
    assert_eq!((before.name(flag), stage.directory().name(flag)), (Some("flag"), None));
    let now = stage.to_scene();
    let copy = now.matter.iter().find(|each| each.name == "flag-1").unwrap();
    assert_eq!(now.bodies[copy.def.pins[0].body.unwrap()].name, "pole-1");
    assert_eq!((now.matter.len(), now.fields.len()), (11, 7));
}

#[test]
fn a_group_with_bad_matter_adds_nothing() {
    let (mut stage, mut group) = (Scene::default().build().unwrap(), Group::from(parse(MATTER_SAMPLE)));
    let mut far = group.matter[0].def.clone();
    far.position = DVec3::NAN;
    group.matter.push(SceneMatter::new("far", far));
    assert!(stage.add_group(&group).is_err());
    assert_eq!(stage.to_scene(), Scene::default());
}
