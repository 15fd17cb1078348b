//! What the window calls variants and their measures. Files and the command line keep their own shorter words.

use super::Described;
use crate::lab::Measure;
use crate::physics::{
    Ccd, Choice, Clamping, Correction, Detection, LiquidDevice, ManifoldMethod, Settings, Solver, StepOrder,
};
use crate::scene::Variant;

/// A label in plain words, where it is made of tokens, as `impulse iterations=4` is. An author's own words stay.
pub fn variant(label: &str, settings: &Settings) -> String {
    // A value may have spaces in it, so a part ends only where the next key begins.
    let mut parts: Vec<String> = Vec::new();
    for word in label.replace(char::is_control, " ").split(' ') {
        match parts.last_mut() {
            Some(last) if setting(word).is_none() => *last += &format!(" {word}"),
            _ => parts.push(word.to_owned()),
        }
    }
    let plain = |part: &String| {
        // The second of two like variants has a number after its label.
        let (part, number) = part.split_at(part.rfind(" (").unwrap_or(part.len()));
        let solver = part.eq_ignore_ascii_case(settings.solver.name()).then(|| settings.solver.words()[0].to_owned());
        solver.or_else(|| setting(part)).unwrap_or_else(|| part.to_owned()) + number
    };
    Vec::from_iter(parts.iter().map(plain)).join(", ")
}

/// A notice from the lab, with any variant that it quotes named as its view is.
pub fn plain_notice(text: String, variants: &[Variant]) -> String {
    variants.iter().filter(|_| variants.len() > 1).fold(text, |text, Variant { label, settings, .. }| {
        let name = variant(label, settings);
        text.replace(&format!("in `{label}`,"), &format!("in {name},"))
            .replace(&format!("`{label}` diverged"), &format!("{name} blew up (diverged)"))
    })
}

/// One `key=value` of the `[world]` table.
fn setting(text: &str) -> Option<String> {
    fn option<T: Described>(token: &str) -> Option<String> {
        Some(T::from_name(token)?.words()[0].to_owned())
    }
    let (key, value) = text.split_once('=')?;
    let (name, unit) = match key {
        "solver" => return option::<Solver>(value),
        "clamping" => return option::<Clamping>(value),
        "correction" => return option::<Correction>(value).map(|name| format!("overlap: {name}")),
        "order" => return option::<StepOrder>(value),
        "detection" => return option::<Detection>(value),
        "manifold" => return option::<ManifoldMethod>(value).map(|name| format!("points: {name}")),
        "ccd" => return option::<Ccd>(value),
        "liquid_device" => return option::<LiquidDevice>(value),
        "iterations" => return Some(format!("{value} passes")),
        "substeps" => return Some(format!("{value} substeps")),
        "matter_substeps" => return Some(format!("{value} substeps of matter")),
        "sleep" | "rotation" | "warm_start" => {
            return Some(format!("{} {}", key.replace('_', " "), if value == "true" { "on" } else { "off" }));
        }
        "budget" => ("effort", " units"),
        "relaxation" | "damping" => (key, "×"),
        "stiffness" => (key, " N/m/kg"),
        "speed_limit" => ("speed limit", " m/s"),
        "gravity" => (key, " m/s²"),
        "gravitation" => ("attraction", " N·m²/kg²"),
        "rate" => (key, " Hz"),
        "bound" => ("edge at", " m"),
        "liquid_compression" => ("squeeze", "×"),
        _ => return None,
    };
    Some(format!("{name} {value}{unit}"))
}

pub fn measure(measure: Measure) -> &'static str {
    words(measure)[0]
}

/// A measure's value, with its unit even if it is zero.
pub fn reading(measure: Measure, value: f32) -> String {
    let (text, one) = (measure.format(value), measure.format(1.0));
    match one.split_once(' ') {
        None => format!("{text} {}", if text == one { "body" } else { "bodies" }),
        Some((_, unit)) if text == "0" && value.is_finite() => format!("0 {unit}"),
        Some(_) => text,
    }
}

pub fn measure_tip(measure: Measure) -> String {
    let (first, rest) = measure.meaning().split_at(1);
    format!("This measures {}{rest} {}", first.to_lowercase(), words(measure)[1])
}

fn words(measure: Measure) -> [&'static str; 2] {
    match measure {
        Measure::Jitter => ["Trembling (jitter)", "Use it to see whether things really come to rest."],
        Measure::Penetration => ["Overlap (penetration)", "Use it to see how rigid the contacts are."],
        Measure::Drift => ["Straying (drift)", "Use it to see whether a structure stays put."],
        Measure::Energy => ["Energy (change)", "A gain with no motor at work is the solver's error."],
        Measure::JointError => ["Joint gap (error)", "Use it to compare solvers on chains and machines."],
        Measure::Tunnelled => ["Escapes (tunnelled)", "Use it to compare the ways of stopping fast bodies."],
        Measure::StepTime => ["Cost (step time)", "Use it to see what accuracy costs."],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn a_label_of_tokens_is_put_in_plain_words_and_an_authors_stays() {
        let settings = Settings { solver: Solver::Spring, ..Settings::default() };
        for (label, plain) in [
            ("spring (2)", "Stiff springs (penalty) (2)"),
            (
                "spring gravity=[0, 5, 0] ccd=off",
                "Stiff springs (penalty), gravity [0, 5, 0] m/s², No protection (off)",
            ),
            ("Cold warm_start=false (2)", "Cold, warm start off (2)"),
            ("spring and E=mc² (mine)", "spring and E=mc² (mine)"),
            ("impulse", "impulse"),
            ("", ""),
        ] {
            assert_eq!(variant(label, &settings), plain);
        }
        let variants = ["spring", "other"].map(|label| Variant::new(label, settings));
        let notice = plain_notice("in `spring`, `spring` fell out".into(), &variants);
        assert_eq!(notice, "in Stiff springs (penalty), `spring` fell out");
    }

    #[test]
    fn every_reading_has_a_unit() {
        let zeros = Measure::ALL.map(|measure| reading(measure, 0.0));
        assert_eq!(zeros, ["0 m/s", "0 m", "0 m", "0 J", "0 m", "0 bodies", "0 ms"]);
        assert_eq!([reading(Measure::Tunnelled, 1.0), reading(Measure::Drift, 0.002)], ["1 body", "2.00 mm"]);
    }

    #[test]
    fn every_key_of_the_world_has_plain_words() {
        let world = "world = { solver = 'lcp', clamping = 'increment', correction = 'none', order = 'move-first', \
                     detection = 'gjk', manifold = 'cache', ccd = 'clamp', liquid_device = 'cpu', iterations = 3, \
                     substeps = 2, matter_substeps = 9, sleep = false, rotation = false, warm_start = false, \
                     budget = 5, relaxation = 1.5, damping = 0.1, stiffness = 500, speed_limit = 4, rate = 30, \
                     gravity = [1, 2, 3], gravitation = 1, bound = 500, liquid_compression = 0.02 }";
        let settings = Scene::parse(world, "").unwrap().settings;
        let label = Variant::against(&Settings::default(), settings).label;
        let plain = variant(&label, &settings);
        assert!(label.matches('=').count() == 23 && !plain.contains(['=', '_']), "{label}: {plain}");
    }
}
