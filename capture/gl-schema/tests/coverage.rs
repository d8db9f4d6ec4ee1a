use retake_gl_schema::{COVERAGE, HIDDEN_EXTENSIONS};
use std::collections::BTreeMap;
use std::path::Path;

const GENERATED_FROM_HERE: &str = "<!-- The rest is generated from the coverage listing. -->\n";

/// `UPDATE_COVERAGE=1` rewrites the file instead.
fn assert_current(path: &str, text: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let committed = std::fs::read_to_string(&path).unwrap_or_default();
    let text = text(&committed);
    if std::env::var_os("UPDATE_COVERAGE").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(committed == text, "{} was out of date: UPDATE_COVERAGE=1 rewrites it", path.display());
}

#[test]
fn the_committed_listing_is_what_the_registry_gives() {
    assert_current("coverage.tsv", |_| COVERAGE.to_owned());
}

fn table(heading: &str, rows: BTreeMap<&str, Vec<&str>>) -> String {
    let row = |(reason, names): (&&str, &Vec<&str>)| format!("| {reason} | {} |\n", names.join(", "));
    format!("| Why | {heading} |\n|---|---|\n{}", rows.iter().map(row).collect::<String>())
}

#[test]
fn the_manual_lists_what_is_hidden_and_refused() {
    let lines: Vec<Vec<&str>> = COVERAGE.lines().map(|line| line.split('\t').collect()).collect();
    let count = |status| lines.iter().filter(|line| line[1] == status).count();
    let (mut hidden, mut refused) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for (extension, reason) in HIDDEN_EXTENSIONS {
        hidden.entry(*reason).or_default().push(extension.trim_start_matches("GL_"));
    }
    for line in lines.iter().filter(|line| line[1] == "unsupported") {
        let providers = retake_gl_schema::Command::named(line[0].as_bytes()).unwrap().providers;
        // Where only some of an extension is refused, its commands are named.
        let is_whole = |provider: &&&str| {
            let mut commands = lines.iter().filter(|other| {
                retake_gl_schema::Command::named(other[0].as_bytes()).unwrap().providers.contains(provider)
            });
            commands.all(|other| other[1] == "unsupported")
        };
        let name = providers.iter().find(is_whole).map_or(line[0], |provider| provider.trim_start_matches("GL_"));
        let names = refused.entry(line[2]).or_default();
        if let Err(position) = names.binary_search(&name) {
            names.insert(position, name);
        }
    }
    let generated = format!(
        "\nOf the registry's {} commands, {} are generated from it alone, {} need a rule, and {} are refused.\n\n\
         ## Hidden\n\n{}\n## Refused\n\n{}",
        lines.len(),
        count("generated"),
        count("ruled"),
        count("unsupported"),
        table("Extensions", hidden),
        table("Extensions and commands", refused),
    );
    assert_current("../../docs/opengl-coverage.md", |page| {
        format!("{}{GENERATED_FROM_HERE}{generated}", page.split(GENERATED_FROM_HERE).next().unwrap())
    });
}
