//! Presets for the density, friction, restitution and colour of a body.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub name: &'static str,
    /// In kg/m³.
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    /// `None` takes colours from the palette.
    pub color: Option<[u8; 3]>,
}

impl Material {
    pub const PLASTIC: Self = Self { name: "Plastic", density: 400.0, friction: 0.6, restitution: 0.0, color: None };
    pub const STEEL: Self =
        Self { name: "Steel", density: 7800.0, friction: 0.4, restitution: 0.1, color: Some([112, 122, 136]) };
    pub const ALL: [Self; 5] = [
        Self::PLASTIC,
        Self { name: "Wood", density: 600.0, friction: 0.5, restitution: 0.1, color: Some([204, 156, 102]) },
        Self::STEEL,
        Self { name: "Rubber", density: 1100.0, friction: 1.0, restitution: 0.8, color: Some([204, 62, 70]) },
        Self { name: "Ice", density: 920.0, friction: 0.005, restitution: 0.0, color: Some([184, 222, 240]) },
    ];
}
