//! Normal maps: telling one by its pixels, and turning it into the picture that modelling tools expect.

type Texel = [u8; 4];

/// Where a normal map keeps x. Both keep y in green.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Packing {
    /// As reported for the mini-map. BC3 stores alpha apart, so x and y do not disturb each other.
    XInAlpha,
    XInRed,
}

impl Packing {
    /// The opaque pixel with x, y and z in red, green and blue.
    pub(super) fn decode(self, texel: Texel) -> Texel {
        let (x, y) = (self.x(texel), texel[1]);
        let z = (1.0 - slope(x, y)).max(0.0).sqrt();
        [x, y, (127.5 * (z + 1.0) + 0.5) as u8, 255]
    }

    fn x(self, texel: Texel) -> u8 {
        match self {
            Self::XInAlpha => texel[3],
            Self::XInRed => texel[0],
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::XInAlpha => "x in alpha and y in green",
            Self::XInRed => "x in red and y in green",
        }
    }

    /// How these texels are packed, if they look like normals: x and y lie around 0 and within the unit circle, and the
    /// other two channels carry no picture of their own.
    pub(super) fn recognise(texels: &[Texel]) -> Option<Self> {
        /// A difference that BC3 can make by itself.
        const NOISE: f32 = 6.0;
        let mean = |value: &dyn Fn(Texel) -> f32| {
            texels.iter().map(|&texel| f64::from(value(texel))).sum::<f64>() as f32 / texels.len() as f32
        };
        let means = [0, 1, 2, 3].map(|channel| mean(&|texel| texel[channel].into()));
        let is_flat = |channel: usize| mean(&|texel| (f32::from(texel[channel]) - means[channel]).abs()) < NOISE / 2.0;
        let are_alike = |a: usize, b: usize| mean(&|texel| texel[a].abs_diff(texel[b]).into()) < NOISE;
        let is_spare = |channel: usize| is_flat(channel) || are_alike(channel, 1) || are_alike(channel, 3);
        let is_centred = |channel: usize| (means[channel] - 127.5).abs() < 24.0;
        let is_grey = || are_alike(0, 1) && are_alike(2, 1) && are_alike(3, 1);

        let packing = if is_centred(3) && is_spare(0) && is_spare(2) && !is_grey() {
            Self::XInAlpha
        } else if is_centred(0) && means[2] > 200.0 && is_flat(3) {
            Self::XInRed
        } else {
            return None;
        };
        let too_steep = mean(&|texel| u8::from(slope(packing.x(texel), texel[1]) > 1.1).into());
        (is_centred(1) && too_steep < 0.03).then_some(packing)
    }
}

/// x² + y².
fn slope(x: u8, y: u8) -> f32 {
    [x, y].map(|stored| (f32::from(stored) / 127.5 - 1.0).powi(2)).iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn z_is_worked_out() {
        let decoded =
            [[0, 128, 0, 128], [0, 64, 0, 191], [0, 255, 0, 255]].map(|texel| Packing::XInAlpha.decode(texel));
        assert_eq!(decoded, [[128, 128, 255, 255], [191, 64, 218, 255], [255, 255, 128, 255]]);
    }

    #[test]
    fn only_normals_look_like_normals() {
        type Paint = fn(u8, u8, u8) -> Texel;
        let cases: [(Paint, _); 8] = [
            (|x, y, _| [0, y, 0, x], Some(Packing::XInAlpha)),
            (|x, y, _| [y, y, y, x], Some(Packing::XInAlpha)),
            (|_, _, _| [255, 128, 0, 128], Some(Packing::XInAlpha)),
            (|x, y, _| [x, y, 240, 255], Some(Packing::XInRed)),
            (|x, y, z| [z, y, z / 2, x], None),
            (|x, y, z| [x, y, z, 255], None),
            (|x, _, _| [x; 4], None),
            (|x, y, _| [0, if y < 128 { 0 } else { 255 }, 0, if x < 128 { 0 } else { 255 }], None),
        ];
        for (number, (paint, expected)) in cases.into_iter().enumerate() {
            let wave = |at: u32, step: u32| (78 + at * step % 101) as u8;
            let texels: Vec<_> = (0..4096).map(|at| paint(wave(at, 7), wave(at / 3, 13), wave(at / 5, 29))).collect();
            assert_eq!(Packing::recognise(&texels), expected, "case {number}");
        }
        assert_eq!(Packing::recognise(&[]), None);
    }
}
