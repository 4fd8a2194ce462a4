//! Compiles a rule file, and finds every mistake that can be seen before it runs.

use std::sync::{Arc, OnceLock};

use super::deferred::Deferred;
use super::parts::{
    Arm, Arms, Change, Condition, Description, Each, Fix, FixAction, Label, Logic, Passed, Program,
};
use crate::model::KindPattern;
use crate::model::change::Operation;
use crate::rule::cel::{CompileError, Compiler, Declarations, Expr, Level, Template, Uses, Variable};
use crate::rule::format::{self, Bindings, Choice, Header, Named, OneOrMany, RuleFile, Target};
use crate::rule::severity::Severity;

type Checked<T> = Result<T, CompileError>;

/// The keys of a rule's file that are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rule) enum Part {
    /// Those that decide whether it fires.
    Conditions,
    Whole,
}

type ReadFile = Arc<dyn Fn(Part) -> Checked<Arc<RuleFile>> + Send + Sync>;

impl Program {
    /// `names` is an empty layer for the rule's own. Unless it is thorough, `read` is not called before the rule runs.
    pub(in crate::rule) fn compile(
        header: &Header,
        read: impl Fn(Part) -> Checked<Arc<RuleFile>> + Send + Sync + 'static,
        names: Declarations,
    ) -> Checked<Self> {
        check_id(&header.id).map_err(|error| error.under("id"))?;
        let logic = Deferred::new(names.is_thorough, move || logic(Arc::new(read), names))?;
        let kinds = each_item(&header.kinds, |kind| KindPattern::parse(kind).map_err(CompileError::new));
        Ok(Self {
            target: header.target,
            kinds: kinds.map_err(|error| error.under("kinds"))?,
            judges_fragments: header.fragments,
            may_name_a_patch: header.may_name_a_patch,
            logic,
        })
    }
}

fn logic(read: ReadFile, mut names: Declarations) -> Checked<Logic> {
    let file = read(Part::Conditions)?;
    for (name, value) in &file.data {
        names.declare_constant(name, value.clone()).map_err(|error| error.under("data"))?;
    }
    let (condition, mut firing) = condition(&mut names, &file.each, &file.lets, &file.when)?;
    let names = Arc::new(names);
    let owned = optional("owned", &file.owned, |source| {
        let message = "`owned` can use `object`, but no narrower variable";
        no_narrower_than(Level::OBJECT, &names, source, &mut firing, message)
    })?;
    let for_changes =
        [("operations", file.operations.is_some()), ("supersedes", !file.supersedes.is_empty())];
    if let Some((key, _)) =
        for_changes.iter().find(|(_, is_given)| *is_given && file.target != Target::Change)
    {
        return Err(CompileError::about_key(key, format!("`{key}` needs `target: change`")));
    }
    let (needs, once, supersedes) = (file.needs.clone(), file.once, file.supersedes.clone());
    let operations = file.operations.clone().unwrap_or_else(|| vec![Operation::Update]);
    let rest = Deferred::new(names.is_thorough, move || arms(&file, &read, &names, firing))?;
    Ok(Logic { owned, needs, once, operations, supersedes, condition, rest })
}

/// `firing` is what the rule's own conditions read.
fn arms(file: &RuleFile, read: &ReadFile, names: &Arc<Declarations>, mut firing: Uses) -> Checked<Arms> {
    let mut own_uses = firing.clone();
    let live_kinds = optional("liveKinds", &file.live_kinds, |source| {
        let message = "`liveKinds` cannot depend on an object";
        no_narrower_than(Level::SCAN, names, source, &mut own_uses, message)
    })?;
    let passed = optional("passed", &file.passed, |passed| {
        // It runs only on a whole cluster, so what it looks up need not be listed for it.
        let when = optional("when", &passed.when, |source| {
            let message = "`passed` cannot depend on an object";
            no_narrower_than(Level::NAMESPACE, names, source, &mut Uses::default(), message)
        });
        Ok(Passed { name: passed.name.clone(), when: when? })
    })?;
    let arms = (0..file.arms.len().max(1)).map(|position| arm(file, read, position, names, &mut firing));
    let arms = arms.collect::<Checked<_>>()?;
    let arms = Arms { arms, firing, live_kinds, passed, own_uses, all_uses: OnceLock::new() };
    if names.is_thorough {
        check_target(file.target, arms.uses()).map_err(|error| error.under("target"))?;
    }
    Ok(arms)
}

fn arm(
    file: &RuleFile,
    read: &ReadFile,
    position: usize,
    rule: &Arc<Declarations>,
    firing: &mut Uses,
) -> Checked<Arm> {
    let (mut names, read) = (Declarations::for_arm(rule), read.clone());
    let (condition, uses) = match file.arms.get(position) {
        Some(arm) => condition(&mut names, &arm.each, &arm.lets, &arm.when)
            .map_err(|error| error.at_index(position).under("arms"))?,
        None => Default::default(),
    };
    firing.extend(&uses);
    let description = Deferred::new(names.is_thorough, move || {
        let (file, sole_arm) = (read(Part::Whole)?, format::Arm::default());
        let arm = file.arms.get(position).unwrap_or(&sole_arm);
        ArmKeys { rule: &file, arm, position }.compile(&mut Compiler::new(&names))
    })?;
    Ok(Arm { condition, condition_uses: uses, description })
}

/// Compiles the value under a key, if there is one. An error gets the key added to its path.
fn optional<W, T>(
    key: &str,
    written: &Option<W>,
    compile: impl FnOnce(&W) -> Checked<T>,
) -> Checked<Option<T>> {
    written.as_ref().map(compile).transpose().map_err(|error| error.under(key))
}

fn each_item<W, T>(written: &[W], mut compile: impl FnMut(&W) -> Checked<T>) -> Checked<Vec<T>> {
    written
        .iter()
        .enumerate()
        .map(|(index, item)| compile(item).map_err(|error| error.at_index(index)))
        .collect()
}

fn check_id(id: &str) -> Checked<()> {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    match id.split('-').all(is_word) {
        true => Ok(()),
        false => Err(CompileError::new(format!("the id `{id}` must be lower-case words joined by dashes"))),
    }
}

fn check_target(target: Target, uses: &Uses) -> Checked<()> {
    let narrowest = match target {
        Target::Cluster => Level::SCAN,
        Target::Object | Target::Source | Target::Change => Level::OBJECT,
        Target::PodSpec => Level::POD_SPEC,
        Target::Container => Level::CONTAINER,
    };
    for (name, variable, level) in Variable::ALL {
        let is_unbound = match variable {
            Variable::Remark => target != Target::Source,
            Variable::OldObject | Variable::Operation | Variable::Kustomizations => target != Target::Change,
            _ => level > narrowest,
        };
        if is_unbound && uses.variable(variable) {
            let message =
                format!("the rule or one of its terms uses `{name}`, which this target does not have");
            return Err(CompileError::new(message));
        }
    }
    Ok(())
}

/// Declares the names of `each` and `let`. Gives the condition, and what it reads.
fn condition(
    names: &mut Declarations,
    each: &Bindings,
    lets: &Bindings,
    when: &Option<String>,
) -> Checked<(Condition, Uses)> {
    let depths = each.keys().map(|name| names.declare_each(name).map_err(|error| error.under("each")));
    let depths = depths.collect::<Checked<Vec<_>>>()?;
    let declared =
        lets.iter().try_for_each(|(signature, source)| names.declare(signature.clone(), source.clone()));
    let mut scope = Compiler::new(names);
    declared.and_then(|()| scope.check_definitions()).map_err(|error| error.under("let"))?;
    let mut condition = Condition::default();
    for (depth, (name, source)) in depths.into_iter().zip(each) {
        let range = scope.each_range(name, depth, source).map_err(|error| error.under(name).under("each"))?;
        condition.each.push(Each { name: name.clone(), depth, range });
    }
    condition.when = optional("when", when, |source| scope.expression(source))?;
    Ok((condition, scope.uses))
}

fn no_narrower_than(
    level: Level,
    names: &Declarations,
    source: &str,
    uses: &mut Uses,
    message: &str,
) -> Checked<Expr> {
    let compiled = Compiler::new(names).expression(source)?;
    uses.extend(&compiled.uses);
    if compiled.level > level { Err(CompileError::new(message)) } else { Ok(compiled.expr) }
}

/// The keys of one arm, each taken from the arm or else from its rule.
struct ArmKeys<'f> {
    rule: &'f RuleFile,
    arm: &'f format::Arm,
    position: usize,
}

impl ArmKeys<'_> {
    fn compile(&self, scope: &mut Compiler<'_>) -> Checked<Description> {
        let Self { rule, arm, .. } = self;
        let severities = self.key("severity", [&arm.severity, &rule.severity], |it| severities(scope, it))?;
        let (severities, severity) = severities.ok_or_else(|| self.missing("severity"))?;
        let at = self.key("at", [&arm.at, &rule.at], |at| places(scope, at))?;
        if at.is_none() && rule.target != Target::Cluster {
            return Err(self.missing("at"));
        }
        let mut template = |key, written| self.key(key, written, |it: &String| Template::compile(it, scope));
        let message =
            template("message", [&arm.message, &rule.message])?.ok_or_else(|| self.missing("message"))?;
        let help = template("help", [&arm.help, &rule.help])?.ok_or_else(|| self.missing("help"))?;
        let label = template("label", [&arm.label, &rule.label])?;
        let objects_to = self.key("objectsTo", [&arm.objects_to, &rule.objects_to], |it| expr(scope, it))?;
        let labels = self
            .key("labels", [&arm.labels, &rule.labels], |all| each_item(all, |it| self::label(scope, it)))?;
        let fixes = self.key("fix", [&arm.fix, &rule.fix], |all| each_item(all, |it| fix(scope, it)))?;
        let preflight = self.key("preflight", [&arm.preflight, &rule.preflight], |it| choice(scope, it))?;
        let (at, labels) = (at.unwrap_or_default(), labels.unwrap_or_default());
        let (fixes, preflight) = (fixes.unwrap_or_default(), preflight.unwrap_or_default());
        let uses = std::mem::take(&mut scope.uses);
        Ok(Description {
            severities,
            severity,
            at,
            objects_to,
            message,
            help,
            label,
            labels,
            fixes,
            preflight,
            uses,
        })
    }

    fn key<W, T>(
        &self,
        key: &str,
        [of_arm, of_rule]: [&Option<W>; 2],
        compile: impl FnOnce(&W) -> Checked<T>,
    ) -> Checked<Option<T>> {
        match of_arm {
            Some(_) => optional(key, of_arm, compile).map_err(|error| self.in_arm(error)),
            None => optional(key, of_rule, compile),
        }
    }

    fn missing(&self, key: &str) -> CompileError {
        let error = CompileError::new(format!("`{key}` is missing"));
        match self.rule.arms.is_empty() {
            true => error,
            false => self.in_arm(error.with_help("give it to this arm, or to the rule for all of its arms")),
        }
    }

    fn in_arm(&self, error: CompileError) -> CompileError {
        error.at_index(self.position).under("arms")
    }
}

/// Each name with its condition. `otherwise`, in the last place, is none.
fn choice<T: Named>(scope: &mut Compiler<'_>, written: &Choice<T>) -> Checked<Vec<(T, Option<Expr>)>> {
    let conditions = match written {
        Choice::Fixed(name) => return Ok(vec![(*name, None)]),
        Choice::ByEvidence(conditions) => conditions,
    };
    let compile = |(position, (name, source)): (usize, (&T, &String))| {
        let is_otherwise = source == "otherwise" && position + 1 == conditions.len();
        let condition = (!is_otherwise).then(|| expr(scope, source)).transpose();
        Ok((*name, condition.map_err(|error| error.under(name.key()))?))
    };
    conditions.iter().enumerate().map(compile).collect()
}

fn severities(
    scope: &mut Compiler<'_>,
    written: &Choice<Severity>,
) -> Checked<(Vec<(Severity, Expr)>, Severity)> {
    let mut conditions = choice(scope, written)?;
    let Some((otherwise, None)) = conditions.pop() else {
        return Err(CompileError::new("the condition of the last severity must be `otherwise`"));
    };
    Ok((conditions.into_iter().filter_map(|(severity, when)| Some((severity, when?))).collect(), otherwise))
}

fn label(scope: &mut Compiler<'_>, label: &format::Label) -> Checked<Label> {
    Ok(Label {
        when: optional("when", &label.when, |source| expr(scope, source))?,
        at: places(scope, &label.at).map_err(|error| error.under("at"))?,
        text: Template::compile(&label.text, scope).map_err(|error| error.under("text"))?,
    })
}

fn fix(scope: &mut Compiler<'_>, fix: &format::Fix) -> Checked<Fix> {
    let actions = [
        ("set", &fix.set),
        ("replace", &fix.replace),
        ("append", &fix.append),
        ("remove", &fix.remove),
        ("quote", &fix.quote),
        ("prepend", &fix.prepend),
        ("refuse", &fix.refuse),
    ];
    let given: Vec<(&str, &String)> =
        actions.into_iter().filter_map(|(name, source)| Some((name, source.as_ref()?))).collect();
    let &[(name, source)] = given.as_slice() else {
        return Err(CompileError::new("an entry of `fix` takes exactly one action")
            .with_help("the actions are set, replace, append, remove, quote, prepend and refuse"));
    };
    let value = optional("value", &fix.value, |source| expr(scope, source))?;
    let text = optional("text", &fix.text, |source| Template::compile(source, scope))?;
    let change = match (name, value, text) {
        ("set", Some(value), None) => Some(Change::Set(value)),
        ("replace", Some(value), None) => Some(Change::Replace(value)),
        ("replace", None, Some(text)) => Some(Change::ReplaceText(text)),
        ("append", Some(value), None) => Some(Change::Append(value)),
        ("remove", None, None) => Some(Change::Remove),
        ("quote", None, None) => Some(Change::Quote),
        ("prepend", None, Some(text)) => Some(Change::Prepend(text)),
        ("refuse", None, None) => None,
        _ => {
            return Err(CompileError::about_key(name, format!("`{name}` has the wrong `value` or `text`"))
                .with_help("set and append take `value`, prepend takes `text`, and replace takes either"));
        }
    };
    let action = match change {
        Some(change) => expr(scope, source).map(|path| FixAction::Edit(path, change)),
        None => Template::compile(source, scope).map(FixAction::Refuse),
    };
    Ok(Fix {
        action: action.map_err(|error| error.under(name))?,
        when: optional("when", &fix.when, |source| expr(scope, source))?,
        risk: optional("risk", &fix.risk, |source| Template::compile(source, scope))?,
    })
}

fn places(scope: &mut Compiler<'_>, at: &OneOrMany) -> Checked<Vec<Expr>> {
    match at {
        OneOrMany::One(source) => Ok(vec![expr(scope, source)?]),
        OneOrMany::Many(sources) => each_item(sources, |source| expr(scope, source)),
    }
}

fn expr(scope: &mut Compiler<'_>, source: &str) -> Checked<Expr> {
    Ok(scope.expression(source)?.expr)
}
