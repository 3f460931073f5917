//! A level made ready for rays: trees of the world, of each model, and of the props that place them.

use glam::{Mat3, Vec3};
use rayon::prelude::*;

use super::geometry::{Extent, Geometry, Prop};
use super::shape::Shape;
use super::slivers::{self, Bundle};
use super::tree::{self, Boxes, Item, Lanes, Node};

/// A prop that is stretched by more than this along one of its axes looks like no portrait of its model.
const MOST_STRETCH: f32 = 1.5;
/// A model of more parts than this gets no portraits.
const MOST_PARTS: usize = 1024;

/// A prop, with what rays need of it.
pub(super) struct Instance {
    pub prop: Prop,
    /// From the world's axes to the model's.
    pub inverse: Mat3,
    /// Its model's middle, in the world.
    pub centre: Vec3,
    pub determinant: f32,
}

/// Up to 16 instances.
#[derive(Default)]
pub(super) struct Group {
    pub boxes: Boxes,
    pub centres: [Lanes; 3],
    /// Of the sphere around each. It is huge for one that must always be drawn as triangles.
    pub radii: Lanes,
    pub instances: Lanes<u32>,
    /// A bit for each lane in use.
    pub used: u32,
}

pub(super) struct Stage<'a> {
    pub world: Shape,
    /// The rest of the world.
    pub bundles: Vec<Bundle>,
    pub models: Vec<Shape>,
    pub skins: &'a [Vec<u32>],
    pub instances: Vec<Instance>,
    /// The instances that probes see.
    pub seen: Box<Node<Group>>,
    /// The instances that stop a pilot.
    pub solid: Box<Node<Group>>,
    pub materials: u32,
}

impl<'a> Stage<'a> {
    /// `skins` stand in for the geometry's own.
    pub fn new(geometry: &Geometry, skins: &'a [Vec<u32>], materials: usize) -> Self {
        let world = || {
            let (bundles, is_bundled) = slivers::bundle(&geometry.world);
            (Shape::new(&geometry.world, |index| !is_bundled[index]), bundles)
        };
        let models = || geometry.models.par_iter().map(|model| Shape::new(model, |_| true)).collect::<Vec<_>>();
        let ((world, bundles), models) = rayon::join(world, models);

        let place = |&prop: &Prop| {
            let shape = &models[prop.model as usize];
            let centre = prop.origin + prop.matrix * shape.extent.centre();
            let instance =
                Instance { prop, inverse: prop.matrix.inverse(), centre, determinant: prop.matrix.determinant() };
            (!shape.extent.is_empty()).then(|| (instance, shape.extent_at(prop.origin, prop.matrix)))
        };
        let (instances, extents): (Vec<Instance>, Vec<Extent>) = geometry.props.par_iter().filter_map(place).unzip();
        let group = |items: &[Item]| {
            let mut group = Box::<Group>::default();
            for (lane, item) in items.iter().enumerate() {
                let Instance { prop, centre, .. } = &instances[item.index as usize];
                group.boxes.set(lane, item.extent);
                (0..3).for_each(|axis| group.centres[axis].0[lane] = centre[axis]);
                let parts = prop.skin.map_or(0, |skin| skins[skin as usize].len());
                group.radii.0[lane] = radius(&models[prop.model as usize], prop.matrix, parts);
                group.instances.0[lane] = item.index;
                group.used |= 1 << lane;
            }
            group
        };
        let tree = |wanted: fn(&Prop) -> bool| {
            let items = (0..).zip(&extents).map(|(index, &extent)| Item { extent, index });
            tree::build(items.filter(|item| wanted(&instances[item.index as usize].prop)).collect(), &group)
        };
        let (seen, solid) = (tree(|prop| prop.skin.is_some()), tree(|prop| prop.is_solid));
        Self { world, bundles, models, skins, instances, seen, solid, materials: materials as u32 }
    }
}

impl Stage<'_> {
    /// The solid props whose boxes meet `region`, each with its box.
    pub fn solids_in(&self, region: Extent) -> Vec<(Extent, &Instance)> {
        let mut found = Vec::new();
        self.solid.leaves_in(region, &mut |group| {
            let lanes = (0..group.used.count_ones() as usize).filter(|&lane| group.boxes.get(lane).meets(region));
            found.extend(lanes.map(|lane| (group.boxes.get(lane), &self.instances[group.instances.0[lane] as usize])));
        });
        found
    }
}

fn radius(shape: &Shape, matrix: Mat3, parts: usize) -> f32 {
    let scales = Vec3::new(matrix.x_axis.length(), matrix.y_axis.length(), matrix.z_axis.length());
    match scales.max_element() <= MOST_STRETCH * scales.min_element() && parts <= MOST_PARTS {
        true => shape.extent.size().length() * 0.5 * scales.max_element(),
        false => 1e12,
    }
}
