//! A rule file to a [`Program`], with every mistake that can be seen before it runs.

use super::{Arm, Change, Condition, Fix, Label, Program, Remedy};
use crate::model::KindPattern;
use crate::rule::cel::{CompileError, Compiler, Expr, Level, Template, Uses, Variable};
use crate::rule::file::{self, Bindings, OneOrMany, SeveritySpec};
use crate::rule::{RuleFile, Severity, Target};

type Checked<T> = Result<T, CompileError>;

impl Program {
    pub(in crate::rule) fn compile<'s>(file: &'s RuleFile, mut scope: Compiler<'s>) -> Checked<Self> {
        check_id(&file.id)?;
        for (name, value) in &file.data {
            scope.constant(name, value.clone())?;
        }
        let condition = condition(&mut scope, &file.each, &file.lets, &file.when)?;
        let owned = bounded(
            &mut scope,
            &file.owned,
            Level::OBJECT,
            "`owned` can use `object`, but no narrower variable",
        )?;
        let mut firing = scope.uses.clone();
        let live_kinds =
            bounded(&mut scope, &file.live_kinds, Level::SCAN, "`liveKinds` cannot depend on an object")?;
        let mut uses = scope.uses.clone();

        let sole_arm = [file::Arm::default()];
        let mut arms = Vec::new();
        for written in if file.arms.is_empty() { sole_arm.as_slice() } else { file.arms.as_slice() } {
            let mut scope: Compiler<'_> = scope.clone();
            let condition = self::condition(&mut scope, &written.each, &written.lets, &written.when)?;
            firing.extend(&scope.uses);
            arms.push(arm(&mut scope, file, written, condition)?);
            uses.extend(&scope.uses);
        }
        check_target(file.target, &uses)?;
        let kinds = file
            .kinds
            .iter()
            .map(|kind| KindPattern::parse(kind).map_err(|error| CompileError::new(kind, error)));
        Ok(Self {
            target: file.target,
            kinds: kinds.collect::<Checked<_>>()?,
            judges_fragments: file.fragments,
            once: file.once,
            owned,
            live_kinds,
            condition,
            arms,
            firing,
            uses,
        })
    }
}

fn check_id(id: &str) -> Checked<()> {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    match id.split('-').all(is_word) {
        true => Ok(()),
        false => {
            Err(CompileError::new(id, format!("the id `{id}` must be lower-case words joined by dashes")))
        }
    }
}

fn check_target(target: Target, uses: &Uses) -> Checked<()> {
    let widest = match target {
        Target::Cluster => Level::SCAN,
        Target::Object | Target::Source => Level::OBJECT,
        Target::PodSpec => Level::POD_SPEC,
        Target::Container => Level::CONTAINER,
    };
    let is_unbound =
        |variable, level| level > widest || variable == Variable::Remark && target != Target::Source;
    match Variable::ALL
        .iter()
        .find(|&&(_, variable, level)| uses.variable(variable) && is_unbound(variable, level))
    {
        Some((name, ..)) => Err(CompileError::new(
            "target",
            format!("the rule or one of its terms uses `{name}`, which this target does not have"),
        )),
        None => Ok(()),
    }
}

fn condition<'s>(
    scope: &mut Compiler<'s>,
    each: &'s Bindings,
    lets: &'s Bindings,
    when: &Option<String>,
) -> Checked<Condition> {
    let depths = each.keys().map(|name| scope.each(name)).collect::<Checked<Vec<_>>>()?;
    lets.iter().try_for_each(|(name, source)| scope.declare(name, source))?;
    scope.definitions()?;
    let mut condition = Condition::default();
    for (depth, source) in depths.into_iter().zip(each.values()) {
        let range = scope.expression(source)?;
        if range.level >= Level::each(depth) {
            return Err(CompileError::new(source, "a variable of `each` can only use those before it"));
        }
        condition.each.push((depth, range.expr));
    }
    condition.when = when.as_ref().map(|source| scope.expression(source)).transpose()?;
    Ok(condition)
}

fn bounded(
    scope: &mut Compiler<'_>,
    source: &Option<String>,
    narrowest: Level,
    complaint: &str,
) -> Checked<Option<Expr>> {
    let Some(source) = source else { return Ok(None) };
    let compiled = scope.expression(source)?;
    if compiled.level > narrowest {
        Err(CompileError::new(source, complaint))
    } else {
        Ok(Some(compiled.expr))
    }
}

fn arm(scope: &mut Compiler<'_>, rule: &RuleFile, arm: &file::Arm, condition: Condition) -> Checked<Arm> {
    let lacks =
        |key: &str| CompileError::new(arm.when.as_deref().unwrap_or(&rule.id), format!("`{key}` is missing"));
    let (severities, severity) = severities(
        scope,
        arm.severity.as_ref().or(rule.severity.as_ref()).ok_or_else(|| lacks("severity"))?,
    )?;
    let at = arm.at.as_ref().or(rule.at.as_ref());
    if at.is_none() && rule.target != Target::Cluster {
        return Err(lacks("at"));
    }
    let message = arm.message.as_ref().or(rule.message.as_ref()).ok_or_else(|| lacks("message"))?;
    let help = arm.help.as_ref().or(rule.help.as_ref()).ok_or_else(|| lacks("help"))?;
    let labels = arm.labels.as_ref().or(rule.labels.as_ref()).into_iter().flatten();
    let fixes = arm.fix.as_ref().or(rule.fix.as_ref()).into_iter().flatten();
    let objects_to = arm.objects_to.as_ref().or(rule.objects_to.as_ref());
    Ok(Arm {
        condition,
        severities,
        severity,
        at: at.map(|at| places(scope, at)).transpose()?.unwrap_or_default(),
        objects_to: objects_to.map(|source| expr(scope, source)).transpose()?,
        message: Template::compile(message, scope)?,
        help: Template::compile(help, scope)?,
        label: template(scope, arm.label.as_ref().or(rule.label.as_ref()))?,
        labels: labels.map(|written| label(scope, written)).collect::<Checked<_>>()?,
        fixes: fixes.map(|written| fix(scope, written)).collect::<Checked<_>>()?,
    })
}

fn severities(
    scope: &mut Compiler<'_>,
    written: &SeveritySpec,
) -> Checked<(Vec<(Severity, Expr)>, Severity)> {
    let conditions = match written {
        SeveritySpec::Fixed(severity) => return Ok((Vec::new(), *severity)),
        SeveritySpec::ByEvidence(conditions) => conditions,
    };
    let last = conditions.last().filter(|(_, condition)| *condition == "otherwise");
    let (otherwise, _) = last.ok_or_else(|| {
        CompileError::new("severity", "the condition of the last severity must be `otherwise`")
    })?;
    let earlier = conditions
        .iter()
        .take(conditions.len() - 1)
        .map(|(severity, source)| Ok((*severity, expr(scope, source)?)));
    Ok((earlier.collect::<Checked<_>>()?, *otherwise))
}

fn label(scope: &mut Compiler<'_>, label: &file::Label) -> Checked<Label> {
    let when = label.when.as_ref().map(|source| expr(scope, source)).transpose()?;
    Ok(Label { at: places(scope, &label.at)?, text: Template::compile(&label.text, scope)?, when })
}

fn fix(scope: &mut Compiler<'_>, fix: &file::Fix) -> Checked<Fix> {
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
    let &[(action, source)] = given.as_slice() else {
        return Err(CompileError::new(
            "fix",
            "an entry of `fix` takes exactly one of set, replace, append, remove, quote, prepend and refuse",
        ));
    };
    let value = fix.value.as_ref().map(|source| expr(scope, source)).transpose()?;
    let change = match (action, value, template(scope, fix.text.as_ref())?) {
        ("set", Some(value), None) => Some(Change::Set(value)),
        ("replace", Some(value), None) => Some(Change::Replace(value)),
        ("replace", None, Some(text)) => Some(Change::Spell(text)),
        ("append", Some(value), None) => Some(Change::Append(value)),
        ("remove", None, None) => Some(Change::Remove),
        ("quote", None, None) => Some(Change::Quote),
        ("prepend", None, Some(text)) => Some(Change::Prepend(text)),
        ("refuse", None, None) => None,
        _ => {
            return Err(CompileError::new(
                action,
                format!(
                    "`{action}` has the wrong `value` or `text`: set and append take `value`, prepend `text`, and replace either"
                ),
            ));
        }
    };
    let remedy = match change {
        Some(change) => Remedy::Edit(expr(scope, source)?, change),
        None => Remedy::Refuse(Template::compile(source, scope)?),
    };
    let when = fix.when.as_ref().map(|source| expr(scope, source)).transpose()?;
    Ok(Fix { when, risk: template(scope, fix.risk.as_ref())?, remedy })
}

fn places(scope: &mut Compiler<'_>, at: &OneOrMany) -> Checked<Vec<Expr>> {
    at.as_slice().iter().map(|source| expr(scope, source)).collect()
}

fn template(scope: &mut Compiler<'_>, source: Option<&String>) -> Checked<Option<Template>> {
    source.map(|source| Template::compile(source, scope)).transpose()
}

fn expr(scope: &mut Compiler<'_>, source: &str) -> Checked<Expr> {
    Ok(scope.expression(source)?.expr)
}
