// How walls make up for the neighbours that they displace. The twin of `cpu/weight.rs`, which has the equations.

// A wall's cover, and how fast that falls with the separation.
fn cover_of(contact: Contact, phase: Phase) -> vec2f {
    let range = WALL_RANGE * phase.spacing;
    let t = saturate(1.0 - contact.separation / range);
    return contact.share * t * vec2f(t * (COVER_SQUARE + t * COVER_CUBE), (2.0 * COVER_SQUARE + 3.0 * COVER_CUBE * t) / range);
}

// Sets the slopes of a particle's contacts, and returns its weight.
fn weigh(index: u32, count: u32, phase: Phase) -> f32 {
    var open = 1.0;
    for (var rank = 0u; rank < count; rank++) {
        open *= 1.0 - cover_of(contacts[rank * step.places.stride + index], phase).x;
    }
    for (var rank = 0u; rank < count; rank++) {
        let cover = cover_of(contacts[rank * step.places.stride + index], phase);
        contacts[rank * step.places.stride + index].slope = select(0.5 * cover.y / (1.0 - cover.x), 0.0, open < LEAST_OPEN);
    }
    return inverseSqrt(max(open, LEAST_OPEN));
}

fn density_slope(contact: Contact, density_ratio: f32) -> f32 {
    return 2.0 * density_ratio * contact.slope;
}

// `around` is the weighted sum of the neighbours' pressure terms.
fn wall_pressure(particle: Particle, porosity: f32, around: f32) -> f32 {
    return 0.5 * (particle.pressure_term / porosity + around / particle.density_ratio);
}

fn inset(curvature: f32, spacing: f32) -> f32 {
    return min(INSET * curvature * spacing, MAX_INSET) * spacing;
}
