//! What a stored workload is doing now, as its status tells.

use std::fmt;

use super::kinds::is_built_in_group;
use super::object::Object;
use crate::document::Node;

/// Why a container waits, where that is no step of an ordinary start.
const FAILURES: [&str; 8] = [
    "CrashLoopBackOff",
    "CreateContainerConfigError",
    "CreateContainerError",
    "ErrImageNeverPull",
    "ErrImagePull",
    "ImagePullBackOff",
    "InvalidImageName",
    "RunContainerError",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// With the signs of it.
    Failing(String),
    Suspended,
    Finished,
    ScaledToZero,
}

impl State {
    /// None for a workload that simply runs. `failure` is what [`pod_failure`] says of any of its Pods.
    pub fn of(workload: &Object, failure: Option<&str>) -> Option<Self> {
        let node = workload.node();
        // An operator's resource may mean anything by these fields.
        let is_understood = is_built_in_group(workload.group()) || !workload.is_fragment;
        let has_active_jobs = node.at(&["status", "active"]).is_some_and(|it| it.children().next().is_some());
        if !is_understood || workload.uid().is_none() || !workload.is_workload() {
            None
        } else if is_finished(workload) {
            Some(Self::Finished)
        } else if node.at(&["spec", "suspend"]).and_then(Node::as_bool) == Some(true) && !has_active_jobs {
            Some(Self::Suspended)
        } else if node.at(&["spec", "replicas"]).and_then(Node::as_int) == Some(0) {
            Some(Self::ScaledToZero)
        } else {
            signs_of_failure(workload, failure.or_else(|| pod_failure(workload))).map(Self::Failing)
        }
    }

    /// As JSON has it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Failing(_) => "failing",
            Self::Suspended => "suspended",
            Self::Finished => "finished",
            Self::ScaledToZero => "scaled-to-zero",
        }
    }

    pub fn is_idle(&self) -> bool {
        !matches!(self, Self::Failing(_))
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failing(signs) => write!(f, "failing now: {signs}"),
            Self::ScaledToZero => f.write_str("scaled to 0"),
            Self::Suspended | Self::Finished => f.write_str(self.name()),
        }
    }
}

/// A Pod or a Job that has ended, well or not.
pub fn is_finished(object: &Object) -> bool {
    match object.kind.as_str() {
        "Pod" => matches!(object.node().str_at(&["status", "phase"]), Some("Succeeded" | "Failed")),
        "Job" => has_condition(object, "Complete", "True") || has_condition(object, "Failed", "True"),
        _ => false,
    }
}

/// Why the Pod does not run, in the kubelet's or the scheduler's word.
pub fn pod_failure(pod: &Object) -> Option<&'static str> {
    let status = pod.node().get("status").filter(|_| pod.kind == "Pod" && !is_finished(pod))?;
    let lists = ["initContainerStatuses", "containerStatuses"].into_iter().filter_map(|key| status.get(key));
    let mut reasons =
        lists.flat_map(Node::children).filter_map(|it| it.str_at(&["state", "waiting", "reason"]));
    let unschedulable = || {
        let reason = condition(pod, "PodScheduled")?.str_at(&["reason"])?;
        (reason == "Unschedulable").then_some("Unschedulable")
    };
    reasons.find_map(|reason| FAILURES.into_iter().find(|known| *known == reason)).or_else(unschedulable)
}

pub(super) fn condition<'a>(object: &'a Object, name: &str) -> Option<Node<'a>> {
    object.node().at(&["status", "conditions"])?.children().find(|it| it.str_at(&["type"]) == Some(name))
}

fn has_condition(object: &Object, name: &str, status: &str) -> bool {
    condition(object, name).is_some_and(|condition| condition.str_at(&["status"]) == Some(status))
}

/// A rollout that is going well also has pods that are not ready, so those alone are no sign.
fn signs_of_failure(workload: &Object, failure: Option<&str>) -> Option<String> {
    let mut conditions =
        [("ReplicaFailure", "True"), ("Progressing", "False"), ("Available", "False")].into_iter();
    let complaint = conditions.find(|(name, status)| has_condition(workload, name, status));
    let reason = failure.or_else(|| condition(workload, complaint?.0)?.str_at(&["reason"]));
    match readiness(workload).filter(|(ready, wanted)| ready < wanted) {
        Some((ready, wanted)) if ready == 0 || failure.is_some() || complaint.is_some() => {
            let reason = reason.map(|reason| format!(", {reason}")).unwrap_or_default();
            Some(format!("{ready} of {wanted} {} ready{reason}", if wanted == 1 { "pod" } else { "pods" }))
        }
        _ => reason.map(str::to_owned),
    }
}

/// How many pods are ready, and how many should be. None until a controller has written the status.
fn readiness(workload: &Object) -> Option<(i64, i64)> {
    let status = |key: &str| workload.node().at(&["status", key]).and_then(Node::as_int);
    if workload.kind == "DaemonSet" {
        return Some((status("numberReady").unwrap_or(0), status("desiredNumberScheduled")?));
    }
    let is_written =
        ["observedGeneration", "replicas", "unavailableReplicas"].iter().any(|key| status(key) > Some(0));
    let wanted = workload.node().at(&["spec", "replicas"])?.as_int()?;
    is_written.then(|| (status("readyReplicas").unwrap_or(0), wanted))
}
