//! The `schedule` of a CronJob.

use super::function::{Function, global};
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[global("cron", 1, cron).ours().giving_optional()];

const FIELDS: [&str; 5] = ["minute", "hour", "dayOfMonth", "month", "dayOfWeek"];

fn cron<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    Ok(fields(args[0].str()?).map_or(Value::Absent, |fields| {
        Value::record(FIELDS.into_iter().zip(fields.map(|field| args[0].slice(field))))
    }))
}

/// None for a descriptor such as `@daily`.
fn fields(schedule: &str) -> Option<[&str; 5]> {
    let is_time_zone = |word: &&str| word.starts_with("TZ=") || word.starts_with("CRON_TZ=");
    Vec::from_iter(schedule.split_whitespace().skip_while(is_time_zone).take(6)).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::fields;

    #[test]
    fn reads_five_fields_after_any_time_zone() {
        assert_eq!(fields("CRON_TZ=UTC  0\t3 * * MON "), Some(["0", "3", "*", "*", "MON"]));
        assert_eq!(["@daily", "* 3 * *", "0 * 3 * * *", ""].map(fields), [None; 4]);
    }
}
