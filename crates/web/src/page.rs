//! A document of text, tables and charts.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::assets::assets;
use crate::chart::Chart;
use crate::text::html;

/// The browser itself then refuses any request.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

/// One HTML file that works offline. All text that it is given stays text.
///
/// ```
/// let mut page = cladix_web::Page::new("Birds & <bees>");
/// page.section("Data").paragraph("Six of each.");
/// assert!(page.to_html().contains("<h1>Birds &amp; &lt;bees&gt;</h1>"));
/// ```
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    /// What comes before the list of contents.
    opening: String,
    /// What follows it.
    body: String,
    headings: Vec<String>,
    class: &'static str,
}

/// One cell of a table on a [`Page`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Set to the left.
    Text(String),
    /// Set to the right.
    Number(String),
    /// Text after a spot of colour.
    Coloured(String, cladix_render::Colour),
}

impl Cell {
    /// The attribute that sets it to the right, if it is a number.
    fn alignment(&self) -> &'static str {
        if matches!(self, Self::Number(_)) { " class=\"number\"" } else { "" }
    }

    fn to_html(&self) -> String {
        match self {
            Self::Text(text) | Self::Number(text) => {
                format!("<td{}>{}</td>", self.alignment(), html(text))
            }
            Self::Coloured(text, colour) => {
                let spot = format!("<span style=\"background:{colour}\"></span>");
                format!("<td class=\"key\">{spot}{}</td>", html(text))
            }
        }
    }
}

impl Chart {
    /// A whole HTML page of 5 MB or more, which works offline and makes no request.
    pub fn to_page(&self) -> String {
        let title = self.title.as_deref().unwrap_or("cladix");
        Page::open(title, self.to_fragment(), "cladix-alone").to_html()
    }
}

impl Page {
    /// A page with only its heading.
    pub fn new(title: &str) -> Self {
        Self::open(title, format!("<h1>{}</h1>\n", html(title)), "cladix-document")
    }

    fn open(title: &str, opening: String, class: &'static str) -> Self {
        Self { title: title.into(), opening, body: String::new(), headings: Vec::new(), class }
    }

    /// Starts a section, which the list of contents links to.
    pub fn section(&mut self, heading: &str) -> &mut Self {
        self.headings.push(html(heading));
        self.push(format!("<h2 id=\"section-{}\">{}</h2>", self.headings.len(), html(heading)))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.push(format!("<p>{}</p>", html(text)))
    }

    /// Adds a paragraph on how to work the page, which is not printed.
    pub fn hint(&mut self, text: &str) -> &mut Self {
        self.push(format!("<p class=\"on-screen\">{}</p>", html(text)))
    }

    /// Adds a paragraph that is set apart, for a caution or an omission.
    pub fn note(&mut self, text: &str) -> &mut Self {
        self.push(format!("<p class=\"note\">{}</p>", html(text)))
    }

    /// Adds a line to be typed.
    pub fn code(&mut self, text: &str) -> &mut Self {
        self.push(format!("<pre><code>{}</code></pre>", html(text)))
    }

    /// Adds names and their values.
    pub fn facts<'a>(&mut self, facts: impl IntoIterator<Item = (&'a str, &'a str)>) -> &mut Self {
        let fact = |(name, value)| format!("<dt>{}</dt><dd>{}</dd>", html(name), html(value));
        self.push(format!("<dl>{}</dl>", String::from_iter(facts.into_iter().map(fact))))
    }

    /// Adds a table. Each heading is set as the cell below it is.
    pub fn table(&mut self, header: &[&str], rows: &[Vec<Cell>]) -> &mut Self {
        let mut head = String::new();
        for (column, name) in header.iter().enumerate() {
            let below = rows.first().and_then(|row| row.get(column));
            head += &format!("<th{}>{}</th>", below.map_or("", Cell::alignment), html(name));
        }
        let mut body = String::new();
        for row in rows {
            body += &format!("<tr>{}</tr>\n", String::from_iter(row.iter().map(Cell::to_html)));
        }
        self.push(format!(
            "<div class=\"table\"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        ))
    }

    /// Adds a chart.
    pub fn chart(&mut self, chart: &Chart) -> &mut Self {
        self.push(chart.to_fragment())
    }

    /// Adds a link with this `text` that saves `csv` under a `file_name`.
    pub fn download(&mut self, text: &str, file_name: &str, csv: &[u8]) -> &mut Self {
        self.push(format!(
            "<p><a class=\"download\" download=\"{}\" href=\"data:text/csv;base64,{}\">{}</a></p>",
            html(file_name),
            BASE64_STANDARD.encode(csv),
            html(text)
        ))
    }

    /// The whole file.
    pub fn to_html(&self) -> String {
        let link = |(at, heading)| format!("<a href=\"#section-{}\">{heading}</a>\n", at + 1);
        let links = String::from_iter(self.headings.iter().enumerate().map(link));
        let contents = if links.is_empty() { links } else { format!("<nav>{links}</nav>\n") };
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{}</title>\n<style>{}</style>\n</head>\n\
             <body class=\"{}\">\n<main>\n{}{contents}{}</main>\n{}</body>\n</html>\n",
            html(&self.title),
            include_str!("../style/page.css"),
            self.class,
            self.opening,
            self.body,
            assets()
        )
    }

    fn push(&mut self, element: String) -> &mut Self {
        let part = if self.headings.is_empty() { &mut self.opening } else { &mut self.body };
        part.extend([&element, "\n"]);
        self
    }
}
