//! The examples in the manual.

use crate::manual::follow;

#[test]
fn the_guide_works_as_written() {
    assert!(follow(include_str!("../../../docs/guide.md")) >= 10);
}

#[test]
fn the_reference_works_as_written() {
    assert!(follow(include_str!("../../../docs/policy.md")) >= 3);
}

#[test]
fn the_pages_on_conditions_and_authoring_work_as_written() {
    assert!(follow(include_str!("../../../docs/conditions.md")) >= 6);
    assert!(follow(include_str!("../../../docs/authoring.md")) >= 4);
}

#[test]
fn the_companys_policy_works_as_written() {
    assert!(follow(include_str!("../../../docs/company.md")) >= 11);
}
