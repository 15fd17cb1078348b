//! The modules of every folder depend one way. A folder's own `mod.rs` is above the rule: it may use its children, and
//! they may use what it defines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::UseTree;
use syn::visit::{self, Visit};

/// The path of a module or an item, from the crate's root.
type Name = Vec<String>;

/// The paths that a file mentions outside its tests, as written.
#[derive(Default)]
struct Mentions {
    paths: Vec<Name>,
    imports: Vec<Name>,
}

impl Mentions {
    fn import(&mut self, tree: &UseTree, prefix: &[String]) {
        let with = |ident: &syn::Ident| [prefix, &[ident.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.import(&path.tree, &with(&path.ident)),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(tree, prefix)),
            UseTree::Name(name) => self.imports.push(with(&name.ident)),
            UseTree::Rename(rename) => self.imports.push(with(&rename.ident)),
            UseTree::Glob(_) => self.paths.push(prefix.to_vec()),
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, &[]);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }
}

#[derive(Default)]
struct Crate(BTreeMap<Name, Mentions>);

impl Crate {
    fn add(&mut self, file: &str, source: &str) {
        let parts = file.trim_end_matches(".rs").split(['/', '\\']).filter(|part| !["mod", "lib"].contains(part));
        self.0.entry(parts.map(str::to_owned).collect()).or_default().visit_file(&syn::parse_file(source).unwrap());
    }

    fn add_folder(&mut self, root: &Path, folder: &Path) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                self.add_folder(root, &path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.add(path.strip_prefix(root).unwrap().to_str().unwrap(), &std::fs::read_to_string(&path).unwrap());
            }
        }
    }

    /// The module that defines what a path in `module` names, through any re-exports. `None` for another crate's.
    fn definer(&self, module: &[String], path: &[String]) -> Option<Name> {
        let ups = path.iter().take_while(|part| *part == "super").count();
        let name = match path[0].as_str() {
            "crate" => path[1..].to_vec(),
            "self" => [module, &path[1..]].concat(),
            "super" => [&module[..module.len() - ups], &path[ups..]].concat(),
            _ => self.0.contains_key(&[module, &path[..1]].concat()).then(|| [module, path].concat())?,
        };
        let (home, rest) =
            (0..=name.len()).rev().map(|at| name.split_at(at)).find(|(home, _)| self.0.contains_key(*home))?;
        let export = self.0[home].imports.iter().find(|import| import.len() > 1 && import.last() == rest.first());
        export.map_or_else(|| Some(home.to_vec()), |export| self.definer(home, export))
    }

    /// For each module, the siblings that it or its children use.
    fn sibling_uses(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
        for (user, mentions) in self.0.iter().filter(|(user, _)| !user.iter().any(|part| part == "tests")) {
            for used in mentions.paths.iter().chain(&mentions.imports).filter_map(|path| self.definer(user, path)) {
                if let Some(fork) = user.iter().zip(&used).position(|(a, b)| a != b) {
                    uses.entry(user[..=fork].join("/")).or_default().insert(used[..=fork].join("/"));
                }
            }
        }
        uses
    }

    /// What is left once every module that uses nothing has been taken away, again and again.
    fn cycles(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut uses = self.sibling_uses();
        loop {
            let before = uses.clone();
            uses.retain(|_, used| {
                used.retain(|used| before.contains_key(used));
                !used.is_empty()
            });
            if uses == before {
                return uses;
            }
        }
    }
}

fn topple() -> Crate {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut topple = Crate::default();
    topple.add_folder(&root, &root);
    topple
}

#[test]
fn no_modules_of_one_folder_use_each_other_in_a_circle() {
    assert_eq!(topple().cycles(), BTreeMap::new());
}

#[test]
fn each_folder_uses_only_those_that_the_guide_lists_before_it() {
    let guide = include_str!("../../docs/architecture.md");
    let row =
        |folder: &str| guide.find(&format!("| `{folder}")).unwrap_or_else(|| panic!("{folder} is not in the guide"));
    let is_listed = |name: &str| matches!(name.split('/').collect::<Vec<_>>()[..], ["physics" | "app", _]);
    let uses = topple().sibling_uses();
    assert!(uses["physics/solver"].contains("physics/constraint") && uses["app/panels"].contains("app/document"));
    for (user, used) in uses.iter().filter(|(user, _)| is_listed(user)) {
        used.iter().for_each(|used| assert!(row(used) < row(user), "{user} uses {used}"));
    }
}

#[test]
fn a_circle_is_found_through_a_re_export_and_a_path_in_an_expression() {
    let mut sample = Crate::default();
    sample.add("lib.rs", "mod a; mod b; pub use a::A;");
    sample.add("a.rs", "pub struct A; fn f() { super::b::inner::g() }");
    sample.add("b/mod.rs", "pub mod inner;");
    assert!(sample.cycles().is_empty());
    sample.add("b/inner.rs", "use crate::{A, b}; pub fn g() {}");
    assert_eq!(Vec::from_iter(sample.cycles().into_keys()), ["a", "b"]);
}
