//! A short report of sentences and tables, for the terminal, as Markdown and as a page.

use crate::terminal::Page;
use retake_analysis::text::label;

const CELL_WIDTH: usize = 44;

pub enum Block {
    Warning(String),
    Text(String),
    /// With its headings first. A heading that ends in `>` is of a column of numbers.
    Table(Vec<Vec<String>>),
    /// A title, and lines to show as they are.
    Listing(String, Vec<String>),
}

pub struct Sheet {
    pub title: String,
    pub blocks: Vec<Block>,
}

fn headings(rows: &[Vec<String>]) -> Vec<(&str, bool)> {
    rows.iter().take(1).flatten().map(|it| (it.trim_end_matches('>'), it.ends_with('>'))).collect()
}

fn html_text(text: &str) -> String {
    label(text, 2000).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn markdown_text(text: &str) -> String {
    // A forge also makes links of addresses, and mentions of names after an @.
    let text =
        label(text, 2000).replace('@', "@\u{200b}").replace("://", ":\u{200b}//").replace("www.", "www\u{200b}.");
    text.chars().flat_map(|it| ["\\`*_[]<>|&~#!$".contains(it).then_some('\\'), Some(it)]).flatten().collect()
}

impl Sheet {
    pub fn text(&self) -> String {
        let mut page = Page::default();
        for block in &self.blocks {
            match block {
                Block::Warning(text) | Block::Text(text) => page.paragraph("", text),
                Block::Listing(title, lines) => {
                    ["", title].into_iter().chain(lines.iter().map(|it| &**it)).for_each(|it| page.line(label(it, 160)))
                }
                Block::Table(rows) => {
                    let columns = headings(rows);
                    let cell = |row: usize, at: usize| {
                        label(if row == 0 { columns[at].0 } else { &rows[row][at] }, CELL_WIDTH)
                    };
                    let widths = Vec::from_iter(
                        (0..columns.len())
                            .map(|at| (0..rows.len()).map(|row| cell(row, at).chars().count()).max().unwrap_or(0)),
                    );
                    page.line("");
                    for row in 0..rows.len() {
                        let padded = |(at, width): (usize, &usize)| match columns[at].1 {
                            true => format!("{:>width$}", cell(row, at)),
                            false => format!("{:<width$}", cell(row, at)),
                        };
                        page.line(widths.iter().enumerate().map(padded).collect::<Vec<_>>().join("  "));
                    }
                }
            }
        }
        page.0
    }

    pub fn markdown(&self) -> String {
        let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let block = |block: &Block| match block {
            Block::Warning(text) => format!("**{}**\n", markdown_text(text)),
            Block::Text(text) => format!("{}\n", markdown_text(text)),
            Block::Listing(title, lines) => {
                let lines: String =
                    lines.iter().map(|line| format!("{}\n", label(line, 200).replace("```", "`\u{200b}``"))).collect();
                format!("{}\n\n```diff\n{lines}```\n", markdown_text(title))
            }
            Block::Table(rows) => {
                let (names, sides) = headings(rows)
                    .into_iter()
                    .map(|(name, is_number)| (name.to_owned(), if is_number { "--:" } else { "---" }.to_owned()))
                    .unzip();
                let body = rows.iter().skip(1).map(|cells| cells.iter().map(|it| markdown_text(it)).collect());
                [names, sides].into_iter().chain(body).map(row).collect()
            }
        };
        format!(
            "### {}\n\n{}",
            markdown_text(&self.title),
            self.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
        )
    }

    /// `figures` is markup of the caller's own, which goes last.
    pub fn html(&self, figures: &str) -> String {
        let block = |block: &Block| match block {
            Block::Warning(text) => format!("<p class=\"warning\">{}</p>", html_text(text)),
            Block::Text(text) => format!("<p>{}</p>", html_text(text)),
            Block::Listing(title, lines) => {
                let lines: Vec<String> = lines.iter().map(|line| html_text(line)).collect();
                format!(
                    "<section><h2>{}</h2><pre tabindex=\"0\">{}</pre></section>",
                    html_text(title),
                    lines.join("\n")
                )
            }
            Block::Table(rows) => {
                let columns = headings(rows);
                let class = |at: usize| if columns[at].1 { " class=\"number\"" } else { "" };
                let head: String =
                    columns.iter().enumerate().map(|(at, (name, _))| format!("<th{}>{name}</th>", class(at))).collect();
                let cells = |row: &Vec<String>| {
                    row.iter()
                        .enumerate()
                        .map(|(at, it)| format!("<td{}>{}</td>", class(at), html_text(it)))
                        .collect::<String>()
                };
                let body: String = rows.iter().skip(1).map(|row| format!("<tr>{}</tr>", cells(row))).collect();
                format!(
                    "<section class=\"wide\" tabindex=\"0\"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></section>"
                )
            }
        };
        let (title, blocks) = (html_text(&self.title), self.blocks.iter().map(block).collect::<String>());
        let body = format!("<main><h1>{title}</h1>{blocks}{figures}</main>");
        format!(include_str!("html/page.html"), title = title, style = include_str!("html/page.css"), body = body)
    }
}

#[test]
fn a_label_stays_text_in_every_form() {
    let label = "<b>|[a](b) @all\x1b```".to_owned();
    let sheet = Sheet {
        title: label.clone(),
        blocks: vec![
            Block::Table(vec![vec!["A".into()], vec![label.clone()]]),
            Block::Listing(String::new(), vec![label]),
        ],
    };
    assert!(
        sheet.markdown().contains("| \\<b\\>\\|\\[a\\](b) @\u{200b}all")
            && sheet.markdown().matches("```").count() == 2
    );
    assert!(!sheet.html("").contains("<b>") && !sheet.text().contains('\x1b'));
}
