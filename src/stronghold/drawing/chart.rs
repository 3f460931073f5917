//! Cost and population over the build order.

use crate::picture::{Align, Colour, LEGEND_ROW, Picture, Rect, round_step};
use crate::report::grouped;
use crate::stronghold::{Castle, Cost, Costs};

const PANEL: [f32; 2] = [760.0, 170.0];
const PANEL_GAP: f32 = 62.0;

impl Castle {
    /// Materials, gold, and workers against housing, as running totals step by step.
    pub fn cost_chart(&self, costs: &Costs, title: &str) -> Picture {
        let mut totals = vec![Cost::default()];
        for cost in self.step_costs(costs).take(self.last_step()) {
            totals.push(totals[totals.len() - 1] + cost);
        }
        let mut picture = Picture::new(1020, 790, Colour::PAPER);
        picture.heading(70.0, title, "running totals by build step; an estimate from reported costs");
        for (row, (caption, fields)) in
            [("MATERIALS", 0..4), ("GOLD", 4..5), ("PEASANTS", 5..7)].into_iter().enumerate()
        {
            let place = Rect::new(70.0, 96.0 + row as f32 * (PANEL[1] + PANEL_GAP), PANEL[0], PANEL[1]);
            super::legend::caption(&mut picture, [place.x, place.y - 26.0], caption);
            panel(&mut picture, place, &totals, fields);
        }
        picture.text([70.0 + PANEL[0] / 2.0, 768.0], 12.0, Align::Centre, Colour::FAINT_INK, "step");
        picture
    }
}

fn panel(picture: &mut Picture, place: Rect, totals: &[Cost], fields: std::ops::Range<usize>) {
    const COLOURS: [u32; 7] = [0x8A5A2B, 0x7B8087, 0x332288, 0xCC6677, 0xC99700, 0xD55E00, 0x0072B2];
    let (steps, last) = ((totals.len() - 1).max(1) as f64, totals[totals.len() - 1].values());
    let most = fields.clone().map(|field| last[field]).max().unwrap_or(0).max(1) as f64;
    let (rise, run) = (round_step(most / 4.0).max(1.0), round_step(steps / 10.0).max(1.0));
    let top = (most / rise).ceil() * rise;
    let at = |step: f64, value: f64| {
        [place.x + (step / steps) as f32 * place.width, place.y + (1.0 - value / top) as f32 * place.height]
    };
    for value in (0..=(top / rise).round() as u32).map(|tick| f64::from(tick) * rise) {
        let y = at(0.0, value)[1].round() + 0.5;
        picture.line([place.x, y], [place.x + place.width, y], Colour::PAPER.mix(Colour::INK, 0.14), 1.0);
        picture.text([place.x - 8.0, y], 11.0, Align::Right, Colour::FAINT_INK, &grouped(value as u64));
    }
    for step in (0..=(steps / run) as u32).map(|tick| f64::from(tick) * run) {
        picture.text(
            [at(step, 0.0)[0], place.y + place.height + 14.0],
            11.0,
            Align::Centre,
            Colour::FAINT_INK,
            &grouped(step as u64),
        );
    }
    for (row, field) in fields.enumerate() {
        let value = |step: usize| totals[step].values()[field] as f64;
        let stairs =
            (1..totals.len()).flat_map(|step| [at(step as f64, value(step - 1)), at(step as f64, value(step))]);
        let colour = Colour::hex(COLOURS[field]);
        picture.paths(
            vec![[at(0.0, 0.0)].into_iter().chain(stairs).collect()],
            crate::picture::Style::stroke(colour, 2.0),
        );
        let label = format!("{} {}", Cost::NAMES[field], grouped(last[field]));
        picture.legend_row([place.x + place.width + 24.0, place.y + row as f32 * LEGEND_ROW], colour, &label);
    }
}
