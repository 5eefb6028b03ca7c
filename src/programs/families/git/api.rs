//! `gh api` and `glab api`.

use super::refs::TRACKING;
use super::*;

pub fn request(call: &mut Call) {
    hosting::on_url(call);
    uploads::fields(call);
}

/// GitHub's endpoints that move or delete a branch do what a push does.
pub fn github(call: &mut Call) {
    request(call);
    if call.around.asks(Topic::Pushes) {
        let branch = changed_branch(call);
        call.actions.extend(branch.map(Action::Push));
    }
}

fn changed_branch(call: &mut Call) -> Option<Text> {
    let has_body = call.has(opt!("gh api -f -F --input"));
    let method = call.value(opt!("gh api -X"));
    let method = method.unwrap_or(if has_body { "POST" } else { "GET" });
    let endpoint = call.operands().first()?.split('?').next()?;
    let (repository, rest) = endpoint.split_once("repos/")?.1.split_once('/')?;
    // An unknown word may be the owner and the name.
    let rest = match rest.split_once('/') {
        Some((name, _)) if !repository.is_known() && has_word("git contents", name) => rest,
        Some((_, rest)) => rest,
        None => rest,
    };
    let fields = Vec::from_iter(call.values(opt!("gh api -f -F")));
    let field = |start| fields.iter().find_map(|it| it.strip_prefix(start));
    let branch = match (&*method.to_uppercase(), rest.split_once('/')) {
        ("PATCH" | "POST" | "DELETE", Some(("git", name))) => name.strip_prefix("refs/heads/"),
        ("POST", None) if rest == "merges" => field("base="),
        ("PUT" | "DELETE", Some(("contents", _))) if !call.has(opt!("gh api --input")) => {
            return field("branch=")
                .map(Text::from)
                .or_else(|| default_branch(call));
        }
        _ => None,
    };
    branch.map(Text::from)
}

/// As the checkout last heard of it.
fn default_branch(call: &mut Call) -> Option<Text> {
    let folder = format!("{TRACKING}origin/");
    let common = checkouts::Repository::find(call)?.common;
    let head = checkouts::contents(call.around, &format!("{common}/{folder}HEAD")).pop()?;
    Some(checkouts::line_of(&head).split_once(&folder)?.1.to_owned())
}
