//! A whole rule as one CEL expression: whether it fires, on what, or with which messages.

use super::code::Code;
use super::error::Translated;
use super::translate::Translator;
use super::types::Type;
use super::wording;
use crate::rule::cel::{Expr, Level, Operator, Variable};
use crate::rule::program::{Arm, Condition, Each};
use crate::rule::{Rule, Severity, Target};

/// The server cannot flatten a list, so the last two give a text with a line for each finding.
#[derive(Clone, Copy)]
pub enum Query<'q> {
    Fires,
    /// What each finding objects to.
    Keys,
    /// If a list of keys is given, only of the findings that have another.
    Messages(Option<&'q Code>),
}

impl Query<'_> {
    fn no_findings(self) -> Code {
        if let Self::Fires = self { Code::bool(false) } else { Code::string("") }
    }

    fn only_if(self, condition: Code, result: Code) -> Code {
        if let Self::Fires = self {
            Code::all([condition, result])
        } else {
            condition.choose(result, self.no_findings())
        }
    }

    fn combine(self, results: Vec<Code>) -> Code {
        if let Self::Fires = self {
            return Code::any(results);
        }
        let results = results.into_iter().filter(|result| *result != self.no_findings());
        results.reduce(|sum, result| sum.binary(Operator::Add, &result)).unwrap_or_else(|| self.no_findings())
    }

    fn for_each(self, range: &Code, name: &Code, result: Code) -> Code {
        match self {
            _ if result == self.no_findings() => result,
            Self::Fires => range.then(format_args!(".exists({name}, {result})")).typed(Type::Bool),
            _ => range.then(format_args!(".map({name}, {result}).join()")).typed(Type::String),
        }
    }
}

pub struct QueryBuilder<'t, 'a> {
    pub translator: &'t mut Translator<'a>,
    pub rule: &'a Rule,
    pub query: Query<'t>,
    /// Findings below it do not count.
    pub min_severity: Severity,
    /// The names of the containers that an exception covers, and those containers.
    pub exempt: Option<&'t (Code, Code)>,
    /// Turns false if a message cannot be translated whole.
    pub has_exact_messages: &'t mut bool,
}

type Inner<'i, T> = &'i dyn Fn(&mut T) -> Translated<Code>;

impl<'a> QueryBuilder<'_, 'a> {
    pub fn build(&mut self) -> Translated<Code> {
        if self.rule.program.target != Target::Container {
            return self.build_for_target();
        }
        let (mut results, container) = (Vec::new(), Code::primary("container"));
        let is_exempt = self.exempt.map(|(names, _)| container_name().binary(Operator::In, names));
        let is_judged = is_exempt.map_or(Code::bool(true), |is_exempt| is_exempt.negated());
        let ephemeral = is_about_images(self.rule).then_some("ephemeralContainers");
        for list in ["containers", "initContainers"].into_iter().chain(ephemeral) {
            self.translator.is_init = list == "initContainers";
            let range = self.translator.variable("podSpec").then(format_args!(".?{list}.orValue([])"));
            self.translator.open_loop(Some(Level::CONTAINER));
            let result = self.build_for_target().map(|result| self.query.only_if(is_judged.clone(), result));
            results.push(
                self.translator.close_loop(result.map(|it| self.query.for_each(&range, &container, it)))?,
            );
        }
        Ok(self.query.combine(results))
    }

    fn build_for_target(&mut self) -> Translated<Code> {
        let program = &self.rule.program;
        self.within(&program.condition, 0, &|this| {
            let arms = program
                .arms
                .iter()
                .map(|arm| this.within(&arm.condition, 0, &|this| this.build_for_arm(arm)));
            let results = arms.collect::<Translated<_>>()?;
            Ok(this.query.combine(results))
        })
    }

    /// Runs over the variables of `each` from `bound` on, and builds `inner` where `when` holds. As in a scan, `when` is
    /// tested as soon as the variables that it uses are bound, so that it guards the later ranges.
    fn within(&mut self, condition: &'a Condition, bound: usize, inner: Inner<'_, Self>) -> Translated<Code> {
        let is_ready = |level: Level, bound: usize| {
            condition.each.get(bound).is_none_or(|each| level < Level::each(each.depth))
        };
        let when = (condition.when.as_ref())
            .filter(|when| is_ready(when.level, bound) && (bound == 0 || !is_ready(when.level, bound - 1)))
            .map_or(Ok(Code::bool(true)), |when| self.translator.code(&when.expr));
        if when.as_ref().is_ok_and(|when| when.as_bool() == Some(false)) {
            return Ok(self.query.no_findings());
        }
        let result = match condition.each.get(bound) {
            Some(each) => self.over(each, &|this| this.within(condition, bound + 1, inner))?,
            None => inner(self)?,
        };
        if result == self.query.no_findings() { Ok(result) } else { Ok(self.query.only_if(when?, result)) }
    }

    fn over(&mut self, each: &'a Each, inner: Inner<'_, Self>) -> Translated<Code> {
        let no_items = Code::list(&[]);
        let items = self.translator.code_without_null(&each.range).map(|items| items.otherwise(&no_items));
        if items.as_ref().is_ok_and(Code::is_empty_list) {
            return Ok(self.query.no_findings());
        }
        let name =
            self.translator.fresh_name().typed(items.as_ref().map_or(Type::Dyn, |items| items.ty().item()));
        // A container rule has tested its container already. In any other, this variable may be a container.
        let may_be_exempt = self.rule.program.target != Target::Container && *name.ty() == Type::Dyn;
        let is_exempt =
            self.exempt.filter(|_| may_be_exempt).map(|(_, exempt)| name.binary(Operator::In, exempt));
        let is_judged = is_exempt.map_or(Code::bool(true), |is_exempt| is_exempt.negated());

        self.translator.each.push(name.clone());
        self.translator.open_loop(Some(Level::each(each.depth)));
        let whole_loop = inner(self).and_then(|result| match result == self.query.no_findings() {
            true => Ok(result),
            false => Ok(self.query.for_each(&items?, &name, self.query.only_if(is_judged, result))),
        });
        self.translator.each.pop();
        self.translator.close_loop(whole_loop)
    }

    fn build_for_arm(&mut self, arm: &'a Arm) -> Translated<Code> {
        let mut counts = Code::bool(arm.severity >= self.min_severity);
        for (severity, condition) in arm.severities.iter().rev() {
            counts = match *severity >= self.min_severity {
                same if counts.as_bool() == Some(same) => counts,
                true => Code::any([self.translator.code(condition)?, counts]),
                false => Code::all([self.translator.code(condition)?.negated(), counts]),
            };
        }
        if counts.as_bool() == Some(false) {
            return Ok(self.query.no_findings());
        }
        let result = match self.query {
            Query::Fires => Code::bool(true),
            Query::Keys => self.keys(arm).then(r#".map(key, key + "\n").join()"#).typed(Type::String),
            Query::Messages(known) => {
                let message = wording::message(self.translator, self.rule, arm, self.has_exact_messages);
                let is_new =
                    known.map(|known| self.keys(arm).then(format_args!(".exists(key, !(key in {known}))")));
                self.query.only_if(
                    is_new.unwrap_or(Code::bool(true)),
                    message.binary(Operator::Add, &Code::string("\n")),
                )
            }
        };
        Ok(self.query.only_if(counts, result))
    }

    /// A list of texts for what the finding objects to, as in a baseline: `objectsTo`, or else the value at `at`.
    fn keys(&mut self, arm: &'a Arm) -> Code {
        let nothing = Code::string("");
        let declared = arm.objects_to.as_ref().and_then(|declared| self.translator.code(declared).ok());
        let values = match declared.map(|declared| declared.otherwise(&nothing)) {
            Some(list) if matches!(list.ty(), Type::List(_)) => {
                Code::list(&[(nothing, false)]).binary(Operator::Add, &list)
            }
            Some(value) => Code::list(&[(value, false)]),
            None => {
                let places = arm.at.iter().filter_map(|place| self.translator.place(place).ok());
                let field =
                    places.reduce(|first, next| first.otherwise(&next)).map(|it| it.otherwise(&nothing));
                // Any edit would change a whole container, pod spec or object.
                Code::list(&[(field.unwrap_or(nothing).as_dyn(), false)]).then(
                    r#".map(it, type(it) == map && ("image" in it || "containers" in it || "metadata" in it) ? dyn("") : it)"#,
                )
            }
        };
        let container =
            if self.rule.program.target == Target::Container { container_name() } else { Code::string("") };
        values.then(format_args!(r#".map(it, "%s %s".format([dyn({container}), dyn(it)]))"#))
    }
}

fn container_name() -> Code {
    Code::primary(r#"container.?name.orValue("")"#)
}

/// Such a rule also holds for the image of `kubectl debug`. Others may ask for what an ephemeral container cannot have.
fn is_about_images(rule: &Rule) -> bool {
    fn is_image(place: &Expr) -> bool {
        match place {
            Expr::Term(definition) => is_image(&definition.body.expr),
            Expr::Select { operand, field, .. } => {
                field == "image" && matches!(**operand, Expr::Variable(Variable::Container))
            }
            _ => false,
        }
    }
    rule.program.arms.iter().all(|arm| arm.at.first().is_some_and(is_image))
}
