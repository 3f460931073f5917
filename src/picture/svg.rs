//! From shapes to SVG.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::drawing::Shape;
use super::{Align, Colour, Picture, Rect, Style};
use crate::Result;

impl Picture {
    /// The picture as an SVG file.
    pub fn to_svg(&self) -> Result<String> {
        write(self)
    }
}

fn write(picture: &Picture) -> Result<String> {
    let (width, height) = (picture.width, picture.height);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Arimo, Arial, Helvetica, sans-serif\" stroke-linecap=\"square\">\n"
    );
    for shape in &picture.shapes {
        svg += &element(shape)?;
        svg.push('\n');
    }
    Ok(svg + "</svg>\n")
}

fn element(shape: &Shape) -> Result<String> {
    Ok(match shape {
        Shape::Rect(rect, style) => format!("<rect {} {}/>", place(*rect), paints(*style)),
        Shape::Circle { centre: [x, y], radius, style } => {
            format!("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" {}/>", short(*x), short(*y), short(*radius), paints(*style))
        }
        Shape::Paths(paths, style) => {
            let close = if style.fill.is_some() { "Z" } else { "" };
            let path = |points: &Vec<[f32; 2]>| {
                let points: Vec<String> = points.iter().map(|[x, y]| format!("{} {}", short(*x), short(*y))).collect();
                format!("M{}{close}", points.join(" "))
            };
            let data: String = paths.iter().filter(|points| !points.is_empty()).map(path).collect();
            format!("<path d=\"{data}\" stroke-linejoin=\"round\" {}/>", paints(*style))
        }
        Shape::Text { at: [x, y], size, align, colour, text } => {
            let anchor = match align {
                Align::Left => "start",
                Align::Centre => "middle",
                Align::Right => "end",
            };
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            let (x, y, size, fill) = (short(*x), short(*y), short(*size), paint("fill", *colour));
            format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\" {fill}>{text}</text>")
        }
        Shape::Image(rect, image) => format!(
            "<image {} preserveAspectRatio=\"none\" style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{}\"/>",
            place(*rect),
            BASE64_STANDARD.encode(image.to_png()?)
        ),
    })
}

fn short(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

fn place(rect: Rect) -> String {
    let [x, y, width, height] = [rect.x, rect.y, rect.width.max(0.0), rect.height.max(0.0)].map(short);
    format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
}

fn paints(style: Style) -> String {
    let fill = style.fill.map_or_else(|| "fill=\"none\"".to_owned(), |colour| paint("fill", colour));
    match style.stroke {
        Some((colour, width)) => format!("{fill} {} stroke-width=\"{}\"", paint("stroke", colour), short(width)),
        None => fill,
    }
}

/// Opacity is an attribute of its own, since drawing programs do not all read eight-digit colours.
fn paint(attribute: &str, colour: Colour) -> String {
    let solid = format!("{attribute}=\"{}\"", colour.with_alpha(255));
    match colour.0[3] {
        255 => solid,
        alpha => format!("{solid} {attribute}-opacity=\"{}\"", short(f32::from(alpha) / 255.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let mut picture = Picture::new(10, 10, Colour::CLEAR);
        picture.text([0.0, 0.0], 10.0, Align::Left, Colour::INK, "<script>&\0");
        assert!(picture.to_svg().unwrap().contains(">&lt;script&gt;&amp;\\u{0}</text>"));
    }
}
