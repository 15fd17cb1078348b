//! A stage's matter and fields.

use super::registry::Label;
use super::{Stage, Tag};
use crate::physics::{BodyId, Error, FieldDef, FieldId, MatterDef, MatterId, MatterRef};
use crate::scene::model::kind_of_matter;
use crate::scene::{Color, SceneField, SceneMatter};

impl Stage {
    pub(super) fn put_matter(&mut self, label: Label, name: &str, def: MatterDef) -> Result<(), Error> {
        let kind = kind_of_matter(&def.substance);
        let id = self.world.add_matter(def)?;
        self.matter.register(id, label, name, kind);
        Ok(())
    }

    pub(super) fn put_field(&mut self, tag: Tag, field: SceneField) -> Result<(), Error> {
        let id = self.world.add_field(field.def)?;
        self.fields.register(id, Label::new(tag, field.color), &field.name, field.kind());
        Ok(())
    }

    /// The matter, in the order of the file and then of adding.
    pub fn matter(&self) -> Vec<MatterRef<'_>> {
        self.matter.in_order(self.world.all_matter(), MatterRef::id)
    }

    pub(crate) fn matter_tag(&self, id: MatterId) -> Option<Tag> {
        self.matter.label(id).map(|label| label.tag)
    }

    /// The matter that has this tag, unless it has gone.
    pub fn find_matter(&self, tag: Tag) -> Option<MatterId> {
        self.matter.find(tag)
    }

    pub(crate) fn matter_name(&self, id: MatterId) -> Option<&str> {
        self.matter.name(id)
    }

    /// The colour of a piece of matter, if it has one of its own.
    pub fn matter_color(&self, id: MatterId) -> Option<Color> {
        self.matter.label(id)?.color
    }

    #[cfg(feature = "app")]
    pub(crate) fn field_tag(&self, id: FieldId) -> Option<Tag> {
        self.fields.label(id).map(|label| label.tag)
    }

    /// The field that has this tag, unless it has gone.
    pub fn find_field(&self, tag: Tag) -> Option<FieldId> {
        self.fields.find(tag)
    }

    /// A field's name.
    pub fn field_name(&self, id: FieldId) -> Option<&str> {
        self.fields.name(id)
    }

    pub(crate) fn field_color(&self, id: FieldId) -> Option<Color> {
        self.fields.label(id)?.color
    }

    pub(super) fn describe_matter(&self, index_of: impl Fn(BodyId) -> Option<usize>) -> Vec<SceneMatter> {
        let mut name = self.matter.namer();
        let describe = |matter: MatterRef| {
            let id = matter.id();
            let def = matter.to_def().rebound(&index_of);
            SceneMatter { name: name(id, kind_of_matter(&def.substance)), color: self.matter_color(id), def }
        };
        self.matter().into_iter().map(describe).collect()
    }

    pub(super) fn describe_fields(&self) -> Vec<SceneField> {
        let mut name = self.fields.namer();
        let describe = |(id, def): (FieldId, &FieldDef)| {
            let unnamed =
                SceneField { color: self.field_color(id), ..SceneField::new("", def.after(self.world.time())) };
            SceneField { name: name(id, unnamed.kind()), ..unnamed }
        };
        self.fields.in_order(self.world.fields(), |(id, _)| *id).into_iter().map(describe).collect()
    }
}
