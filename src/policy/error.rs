//! Why an API server could not decide what a scan does.

/// Each message completes "Not exported, because …".
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum NotExportable {
    #[error("it needs other objects")]
    NeedsOtherObjects,
    #[error("it needs other objects, or a cluster too old for admission policies")]
    NeverFires,
    #[error("it is about the cluster, not about one object")]
    AboutTheCluster,
    #[error("it compares two states of a repository or a cluster")]
    AboutAChange,
    #[error("it needs the source text")]
    NeedsSourceText,
    #[error("it needs the object's file")]
    NeedsFile,
    #[error("it is only about workloads that an operator completes")]
    NoWholeWorkload,
    #[error("the server exempts policies from policies")]
    AboutPolicies,
    #[error("no API serves a {0}")]
    KindNotServed(String),
    #[error("it would have to match every request")]
    MatchesEverything,
    #[error("it reads `status`, which the cluster writes after admission")]
    ReadsStatus,
    #[error("it tells a manifest from a stored object, which admission cannot")]
    ReadsStored,
    #[error("it uses `{0}`, which a policy cannot")]
    Function(&'static str),
    #[error("it uses `{0}`, which policies have from Kubernetes 1.{1}")]
    NewerServer(&'static str, u32),
    #[error("its regular expression `{0}` has syntax that the server's RE2 lacks")]
    Pattern(String),
    #[error("it uses a loop with two variables, which older servers lack")]
    TwoVariableLoop,
    #[error("it looks the object up in a table")]
    Table,
    #[error("it compares a version with a field of the object")]
    ComparesVersion,
    #[error("a part of it has no value at this version")]
    NoValue,
    #[error("it is too large once its terms are written out")]
    TooLarge,
}

pub type Translated<T> = Result<T, NotExportable>;
