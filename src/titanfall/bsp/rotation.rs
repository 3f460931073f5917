//! Angles as the Source engine takes them, with the same bits on every system.

use glam::{DMat3, DVec3};

/// Roll about x, then pitch about y, then yaw about z, from pitch, yaw and roll in degrees.
pub(super) fn rotation(angles: DVec3) -> DMat3 {
    let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(sin_cos);
    DMat3::from_cols(
        DVec3::new(cp * cy, cp * sy, -sp),
        DVec3::new(sp * sr * cy - cr * sy, sp * sr * sy + cr * cy, sr * cp),
        DVec3::new(sp * cr * cy + sr * sy, sp * cr * sy - sr * cy, cr * cp),
    )
}

/// By a series, since the last bit of `f64::sin` depends on the system's library. Quarter turns are exact.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let quarters = (degrees % 360.0 / 90.0).round();
    let x = (degrees % 360.0 - 90.0 * quarters).to_radians();
    let series = |first: u8| {
        let term = |rest: f64, power: f64| 1.0 - rest * x * x / (power * (power + 1.0));
        (0..8).rev().map(|index| f64::from(first + 2 * index)).fold(1.0, term)
    };
    let (sin, cos) = (x * series(2), series(1));
    [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][(quarters as i32).rem_euclid(4) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_product_of_three_turns() {
        for angles in [[0.0, 90.0, 0.0], [35.0, -70.0, 20.0], [-20.0, 200.0, 140.0], [1234.5, -359.0, 45.0]] {
            let [pitch, yaw, roll] = angles.map(f64::to_radians);
            let turns = DMat3::from_rotation_z(yaw) * DMat3::from_rotation_y(pitch) * DMat3::from_rotation_x(roll);
            assert!(rotation(angles.into()).abs_diff_eq(turns, 1e-13), "{angles:?}");
        }
        assert_eq!(rotation(DVec3::new(90.0, 0.0, 0.0)) * DVec3::X, -DVec3::Z);
    }
}
