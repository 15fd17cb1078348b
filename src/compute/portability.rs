//! Holds the kernels to what FXC, DirectX 12's older compiler, accepts. No other back end checks this.
//!
//! FXC refuses a barrier unless it can prove that all threads reach it together (errors X3663 and X4026). Its proof
//! fails for a loop whose counter is so much as passed to an inner loop that threads leave at different times.

use wgpu::naga::{self, Block, Expression, Function, Handle, Module, Statement};

struct Scope<'a> {
    module: &'a Module,
    function: &'a Function,
}

fn inner_blocks(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// A statement and all those within it.
fn nested(statement: &Statement) -> Vec<&Statement> {
    let inner = inner_blocks(statement).into_iter().flatten().flat_map(nested);
    std::iter::once(statement).chain(inner).collect()
}

impl Scope<'_> {
    /// Whether the statement, one within it or one that they call passes the test.
    fn reaches(&self, statement: &Statement, test: fn(&Statement) -> bool) -> bool {
        nested(statement).into_iter().any(|statement| match statement {
            Statement::Call { function, .. } => {
                self.module.functions[*function].body.iter().any(|statement| self.reaches(statement, test))
            }
            _ => test(statement),
        })
    }

    fn has_barrier(&self, statement: &Statement) -> bool {
        self.reaches(statement, |it| {
            matches!(it, Statement::ControlBarrier(_) | Statement::WorkGroupUniformLoad { .. })
        })
    }

    /// Whether it comes only from constants, the uniform buffer, and variables that are set from those.
    fn is_uniform(&self, expression: Handle<Expression>, assumed: &[Handle<Expression>]) -> bool {
        let is_uniform = |inner| self.is_uniform(inner, assumed);
        match self.function.expressions[expression] {
            Expression::Literal(_) | Expression::Constant(_) => true,
            Expression::GlobalVariable(global) => {
                self.module.global_variables[global].space == naga::AddressSpace::Uniform
            }
            Expression::Load { pointer: inner } | Expression::AccessIndex { base: inner, .. } => is_uniform(inner),
            Expression::Binary { left, right, .. } => is_uniform(left) && is_uniform(right),
            Expression::LocalVariable(_) if assumed.contains(&expression) => true,
            Expression::LocalVariable(_) => {
                self.function.body.iter().flat_map(nested).all(|statement| match *statement {
                    Statement::Store { pointer, value } if pointer == expression => {
                        self.is_uniform(value, &[assumed, &[expression]].concat())
                    }
                    _ => true,
                })
            }
            _ => false,
        }
    }

    /// Whether only some threads may leave the loop that this statement is directly in.
    fn is_varying_exit(&self, statement: &Statement) -> bool {
        let is_exit = |inner: &Statement| matches!(inner, Statement::Break | Statement::Continue);
        match *statement {
            Statement::Block(ref block) => block.iter().any(|inner| self.is_varying_exit(inner)),
            Statement::If { condition, .. } | Statement::Switch { selector: condition, .. } => {
                nested(statement).into_iter().any(is_exit) && !self.is_uniform(condition, &[])
            }
            _ => false,
        }
    }

    /// Whether it sets a counter that is read by more than its own test and its own step.
    fn shares_counter(&self, statement: &Statement) -> bool {
        let Statement::Store { pointer, .. } = *statement else { return false };
        self.function.expressions.iter().filter(|(_, it)| **it == Expression::Load { pointer }).count() > 2
    }

    fn loop_fault(&self, body: &Block, continuing: &Block) -> Option<&'static str> {
        if body.iter().any(|inner| self.is_varying_exit(inner)) {
            return Some("a barrier in a loop that threads leave at different times");
        }
        let has_inner_loop = body.iter().any(|inner| self.reaches(inner, |it| matches!(it, Statement::Loop { .. })));
        let is_counted = continuing.iter().any(|inner| matches!(inner, Statement::Store { .. }));
        (has_inner_loop && (!is_counted || continuing.iter().any(|inner| self.shares_counter(inner))))
            .then_some("a barrier in a loop whose counter may reach an inner loop")
    }

    fn fault(&self) -> Option<&'static str> {
        let statements: Vec<_> = self.function.body.iter().flat_map(nested).collect();
        let last = statements.iter().rposition(|statement| self.has_barrier(statement))?;
        if statements[..last].iter().any(|statement| matches!(statement, Statement::Return { .. })) {
            return Some("a barrier after a return");
        }
        statements.into_iter().filter(|statement| self.has_barrier(statement)).find_map(|statement| match statement {
            Statement::If { .. } | Statement::Switch { .. } => Some("a barrier in a branch"),
            Statement::Loop { break_if: Some(_), .. } => Some("a barrier in a loop that is not a plain `for`"),
            Statement::Loop { body, continuing, .. } => self.loop_fault(body, continuing),
            _ => None,
        })
    }
}

fn faults(source: &str) -> Vec<String> {
    let module =
        &naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let fault = |function: &Function| Some(format!("{:?} has {}", function.name, Scope { module, function }.fault()?));
    module.functions.iter().map(|(_, function)| function).chain(entries).filter_map(fault).collect()
}

#[test]
fn every_barrier_is_where_fxc_can_tell_that_all_threads_reach_it() {
    assert_eq!(faults(&super::kernels::source()), [""; 0]);
}

#[test]
fn each_kind_of_misplaced_barrier_is_found() {
    let kernel = |body: &str| {
        format!(
            "@group(0) @binding(0) var<uniform> count: u32;
            @group(0) @binding(1) var<storage, read_write> data: array<u32>;
            fn wait() {{ storageBarrier(); }}
            @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) thread: u32) {{ {body} }}"
        )
    };
    assert_eq!(faults(&kernel("for (var i = 0u; i < count; i++) { wait(); data[thread] += i; }")), [""; 0]);
    for body in [
        "if thread == 0u { wait(); }",
        "if thread == 0u { return; } workgroupBarrier();",
        "for (var i = thread; i < count; i++) { wait(); }",
        "for (var i = 0u; i < data[0]; i++) { wait(); }",
        "for (var i = 0u; i < count; i++) { wait(); for (var j = thread; j < count; j++) { data[j] = i; } }",
    ] {
        assert_eq!(faults(&kernel(body)).len(), 1, "{body}");
    }
}
