//! One castle on a page, with its legend and its findings.

use super::board::Board;
use super::legend;
use crate::picture::{Align, Colour, LEGEND_ROW, Picture, Style};
use crate::report::count;
use crate::stronghold::findings::tile_of;
use crate::stronghold::{Castle, CastleFile, Edition, Options};
use crate::{Context, Finding, Result, Severity};

const LEGEND_WIDTH: f32 = 270.0;
pub(super) const MARGIN: f32 = 28.0;

impl CastleFile {
    /// A picture of the castle, cropped to it, with a legend. See [`Options`] for the choices.
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        let findings = if options.mark_findings { self.check(context, options)? } else { Vec::new() };
        Ok(draw(&self.castle()?, context.name, options.step, options.bare, &findings))
    }
}

impl Castle {
    /// As [`CastleFile::render`], under the title `name`. With no [`Options::target`], findings are the classic game's.
    pub fn render(&self, name: &str, options: &Options) -> Picture {
        let target = options.target.unwrap_or(Edition::Classic);
        let findings = if options.mark_findings { self.check(target, &options.costs) } else { Vec::new() };
        draw(self, name, options.step, options.bare, &findings)
    }
}

/// Markers are in no step, so they show on the finished castle only. The crop and legend are always the finished castle's.
pub(super) fn draw(castle: &Castle, name: &str, step: Option<usize>, bare: bool, findings: &[Finding]) -> Picture {
    let last = castle.last_step();
    let step = step.filter(|&step| step < last);
    let board = Board::of(castle, bare);
    let legend = legend::Legend::of(castle);
    let mut picture = match bare {
        true => Picture::new(board.right() as u32, board.bottom() as u32, Colour::PAPER),
        false => page(&board, legend.height() + findings_height(findings)),
    };
    board.draw(&mut picture, castle, step);
    if step.is_none() {
        board.markers(&mut picture, &castle.markers);
    }
    mark(&mut picture, &board, findings);
    if !bare {
        let subtitle = match step {
            Some(step) => progress(step, last),
            None => format!("{}, {}", count(last, "step"), count(castle.markers.len(), "marker")),
        };
        picture.heading(board.left(), if name.is_empty() { "castle" } else { name }, &subtitle);
        let at = [board.right() + MARGIN, board.top()];
        legend.draw(&mut picture, at);
        list_findings(&mut picture, [at[0], at[1] + legend.height()], findings);
    }
    picture
}

pub(super) fn progress(step: usize, last: usize) -> String {
    format!("as built after step {step} of {last}")
}

/// Paper for a board with a legend beside it.
pub(super) fn page(board: &Board, legend_height: f32) -> Picture {
    let height = board.bottom().max(board.top() + legend_height) + MARGIN;
    Picture::new((board.right() + MARGIN + LEGEND_WIDTH) as u32, height as u32, Colour::PAPER)
}

const LISTED_FINDINGS: usize = 24;

fn findings_height(findings: &[Finding]) -> f32 {
    if findings.is_empty() { 0.0 } else { (findings.len().min(LISTED_FINDINGS + 1) + 1) as f32 * LEGEND_ROW }
}

fn badge(picture: &mut Picture, centre: [f32; 2], number: usize, severity: Severity) {
    let colour = Colour::hex(match severity {
        Severity::Error => 0xD7191C,
        Severity::Warning => 0xFFB000,
        Severity::Note => 0x2C7BB6,
    });
    picture.circle(centre, 9.0, Style::fill(colour).outlined(Colour::INK, 1.0));
    picture.text(centre, 11.0, Align::Centre, colour.contrast(), &number.to_string());
}

fn mark(picture: &mut Picture, board: &Board, findings: &[Finding]) {
    for (index, finding) in findings.iter().enumerate().rev() {
        if let Some(tile) = tile_of(finding).filter(|tile| tile.is_on_grid()) {
            let [x, y] = board.square(tile, 1).centre();
            picture.circle([x, y], 15.0, Style::stroke(Colour::WHITE, 5.0));
            picture.circle([x, y], 15.0, Style::stroke(Colour::INK, 2.0));
            badge(picture, [x - 15.0, y - 15.0], index + 1, finding.severity);
        }
    }
}

fn list_findings(picture: &mut Picture, [x, mut y]: [f32; 2], findings: &[Finding]) {
    if !findings.is_empty() {
        legend::caption(picture, [x, y], "FINDINGS");
    }
    for (number, finding) in (1..).zip(findings).take(LISTED_FINDINGS) {
        y += LEGEND_ROW;
        badge(picture, [x + 7.0, y + LEGEND_ROW / 2.0], number, finding.severity);
        let step = finding.detail("step").map(|step| format!(", step {step}")).unwrap_or_default();
        picture.legend_label([x, y], &format!("{}{step}", finding.code));
    }
    if findings.len() > LISTED_FINDINGS {
        picture.legend_label([x, y + LEGEND_ROW], &format!("and {} more", findings.len() - LISTED_FINDINGS));
    }
}
