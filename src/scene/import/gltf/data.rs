//! The numbers behind a glTF file's accessors. `draco_gltf` finds their bytes, and unpacks Draco and meshopt.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use draco_gltf::{
    ComponentType, DecodeLimits, GltfError, Import, ImportOptions, MeshIndex, PrimitiveIndex, ResourceLimits,
};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::document::{Accessor, Primitive, get, truncated};
use crate::scene::error::quote;
use crate::scene::import::file::{self, Result};
use crate::scene::limits::MAX_TRIANGLES;

/// The most bytes that a file's buffers may add up to, once unpacked.
const MAX_BYTES: usize = 1 << 30;
/// Many accessors can name the same bytes, or none, so the file's size does not bound what they hold.
const MAX_NUMBERS: u64 = 10 * MAX_TRIANGLES as u64;

/// Elements of `N` components.
pub(super) struct Elements<const N: usize>(Rc<Vec<f64>>);

impl<const N: usize> std::ops::Deref for Elements<N> {
    type Target = [[f64; N]];

    fn deref(&self) -> &Self::Target {
        self.0.as_chunks().0
    }
}

/// Elements that have at least as many components as were asked for.
pub(super) struct Rows(usize, Rc<Vec<f64>>);

impl Rows {
    pub fn get(&self, vertex: u32, what: &str) -> Result<&[f64]> {
        self.1.chunks_exact(self.0).nth(vertex as usize).ok_or_else(|| format!("vertex {vertex} has no {what}"))
    }
}

/// The file that a model in `folder` names.
pub(super) fn locate(folder: &Path, uri: &str) -> Result<PathBuf> {
    let path = folder.join(&*percent_decode_str(uri).decode_utf8_lossy());
    if uri.contains("://") { Err("it is not beside the model".to_owned()) } else { Ok(path) }
}

pub(super) struct Data<'a> {
    import: Import,
    accessors: &'a [Accessor],
    /// Each accessor that has been read, with the components of one element. Many primitives may share it.
    known: FxHashMap<usize, (usize, Rc<Vec<f64>>)>,
    /// For the shape and for the paint, so that the one cannot use up the other's.
    numbers_read: [u64; 2],
    pub files: Vec<PathBuf>,
}

impl<'a> Data<'a> {
    pub fn load(bytes: &[u8], accessors: &'a [Accessor], folder: &Path) -> Result<Self> {
        let files = RefCell::new(Vec::new());
        let fetch = |uri: &str| {
            let bytes = locate(folder, uri).and_then(|path| file::bytes(files.borrow_mut().push_mut(path)));
            bytes.map_err(|cause| GltfError::ExternalResourceDenied(format!("its buffer {}: {cause}", quote(uri))))
        };
        let max_bytes = Some(MAX_BYTES);
        let limits =
            ResourceLimits { max_resource_bytes: max_bytes, max_total_buffer_bytes: max_bytes, ..Default::default() };
        let most = MAX_TRIANGLES as u64;
        let draco_decode_limits = DecodeLimits::default().with_max_points(most).with_max_faces(most);
        let options = ImportOptions { resolver: Some(&fetch), limits, draco_decode_limits, ..ImportOptions::default() };
        let import = draco_gltf::import_slice_with_options(bytes, &options).map_err(explain)?;
        Ok(Self { import, accessors, known: FxHashMap::default(), numbers_read: [0; 2], files: files.take() })
    }

    pub fn read<const N: usize>(&mut self, index: usize) -> Result<Elements<N>> {
        match self.accessor(index, N, false)? {
            (components, numbers) if components == N => Ok(Elements(numbers)),
            _ => Err(format!("accessor {index}: its elements must have {N} numbers")),
        }
    }

    pub fn read_paint(&mut self, index: usize, least: usize) -> Result<Rows> {
        match self.accessor(index, least, true)? {
            (components, numbers) if components >= least => Ok(Rows(components, numbers)),
            _ => Err(format!("accessor {index}: its elements must have {least} numbers")),
        }
    }

    pub fn bytes(&self, view: usize) -> Result<Vec<u8>> {
        self.import.accessor_source().read_buffer_view(view).map_err(explain)
    }

    fn accessor(&mut self, index: usize, expected: usize, is_paint: bool) -> Result<(usize, Rc<Vec<f64>>)> {
        let accessor = get(self.accessors, index, "accessor")?;
        let refuse = |cause: String| format!("accessor {index}: {cause}");
        if !self.known.contains_key(&index) {
            self.count_against_limit(accessor.count.saturating_mul(expected as u64), is_paint).map_err(refuse)?;
            let is_all_zeros = accessor.buffer_view.is_none() && accessor.sparse.is_none();
            let read = if is_all_zeros {
                (expected, vec![0.0; accessor.count as usize * expected])
            } else {
                let data = self.import.accessor_source().read_accessor(index).map_err(explain).map_err(refuse)?;
                (data.components.into(), numbers(&data.bytes, data.component_type, data.normalized).map_err(refuse)?)
            };
            self.known.insert(index, (read.0, read.1.into()));
        }
        Ok(self.known[&index].clone())
    }

    /// Gives a Draco primitive's accessors their numbers, and returns its triangles' indices.
    pub fn unpack(&mut self, mesh: usize, slot: usize, primitive: &Primitive) -> Result<Elements<1>> {
        let refuse = |cause: String| format!("mesh {mesh}: {cause}");
        let packed = self.import.read_primitive(PrimitiveIndex::new(MeshIndex(mesh), slot));
        let packed = packed.map_err(explain).map_err(refuse)?;
        for attribute in packed.attributes() {
            let is_any = |names: &[&str]| names.iter().any(|name| attribute.semantic().starts_with(name));
            let is_paint = is_any(&["COLOR_0", "TEXCOORD_"]);
            let is_wanted = is_paint || is_any(&["POSITION", "JOINTS_", "WEIGHTS_"]);
            if let Some(&index) = primitive.attributes.get(attribute.semantic()).filter(|_| is_wanted) {
                let components = usize::from(attribute.components());
                match self.count_against_limit((attribute.count() * components) as u64, is_paint) {
                    // Reading it then fails for the same cause.
                    Err(_) if is_paint => continue,
                    counted => counted.map_err(refuse)?,
                }
                let read = numbers(attribute.bytes(), attribute.component_type().to_gltf(), attribute.normalized());
                self.known.insert(index, (components, read.map_err(refuse)?.into()));
            }
        }
        let indices = packed.indices().ok_or_else(|| refuse("its Draco data has no triangles".to_owned()))?;
        self.count_against_limit(indices.count() as u64, false).map_err(refuse)?;
        Ok(Elements(numbers(indices.bytes(), indices.component_type().to_gltf(), false)?.into()))
    }

    fn count_against_limit(&mut self, numbers: u64, is_paint: bool) -> Result<()> {
        let read = &mut self.numbers_read[usize::from(is_paint)];
        *read = read.saturating_add(numbers);
        if *read > MAX_NUMBERS {
            return Err(format!("it takes the file past the limit of {MAX_NUMBERS} numbers"));
        }
        Ok(())
    }
}

fn numbers(bytes: &[u8], component_type: u32, is_normalized: bool) -> Result<Vec<f64>> {
    fn widen<T: Into<f64>, const SIZE: usize>(bytes: &[u8], read: fn([u8; SIZE]) -> T, one: Option<T>) -> Vec<f64> {
        let numbers = bytes.as_chunks().0.iter().map(|bytes| read(*bytes).into());
        let one = one.map(Into::into);
        numbers.map(|number: f64| one.map_or(number, |one: f64| (number / one).max(-1.0))).collect()
    }
    Ok(match ComponentType::from_gltf(component_type.into()) {
        Some(ComponentType::I8) => widen(bytes, i8::from_le_bytes, is_normalized.then_some(i8::MAX)),
        Some(ComponentType::U8) => widen(bytes, u8::from_le_bytes, is_normalized.then_some(u8::MAX)),
        Some(ComponentType::I16) => widen(bytes, i16::from_le_bytes, is_normalized.then_some(i16::MAX)),
        Some(ComponentType::U16) => widen(bytes, u16::from_le_bytes, is_normalized.then_some(u16::MAX)),
        Some(ComponentType::U32) => widen(bytes, u32::from_le_bytes, is_normalized.then_some(u32::MAX)),
        Some(ComponentType::F32) => widen(bytes, f32::from_le_bytes, None),
        _ => return Err(format!("glTF 2.0 has no component type {component_type}")),
    })
}

/// The library's message, without the name of its kind of error.
pub(super) fn explain(error: impl Into<draco_gltf::Error>) -> String {
    use draco_gltf::Error::{Container, Extension, Validation};
    match error.into() {
        Container(GltfError::ExternalResourceDenied(cause)) => cause,
        Container(GltfError::InvalidGlb(cause) | GltfError::InvalidGltf(cause)) | Extension(cause) => {
            format!("the file is cut short, or not valid glTF: {}", truncated(cause))
        }
        Validation(causes) => format!("this is not valid glTF: {}", truncated(causes.join("; "))),
        Container(other) => truncated(other),
        other => truncated(other),
    }
}
