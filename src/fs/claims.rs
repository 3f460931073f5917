//! Keeping outputs apart from each other and from the inputs, however each is spelled or reached.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hasher, RandomState};
use std::path::{Path, PathBuf};

use super::journal::target_of;
use super::paths::{folder_of, real_path, refusal};
use super::search::Input;
use super::streams::is_dash;
use crate::Result;

/// An input of a batch, and the files that are its alone to write.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Task {
    /// The file to work on.
    pub input: Input,
    /// The main output, then any that belong with it.
    pub outputs: Vec<PathBuf>,
}

/// Fails if two of a job's `outputs` are one file, or if one is among the `inputs` that it must not replace.
pub fn ensure_distinct(outputs: impl IntoIterator<Item = impl AsRef<Path>>, inputs: &[&Path]) -> Result<()> {
    let mut places = Places::default();
    let inputs: HashSet<u64> = inputs.iter().filter(|path| !is_dash(path)).map(|path| places.of(path)).collect();
    let mut taken = HashSet::new();
    for output in outputs {
        let (output, place) = (output.as_ref(), places.of(output.as_ref()));
        if inputs.contains(&place) {
            return Err(refusal(output, "this output is also an input of the job", "give it another name"));
        } else if !taken.insert(place) {
            return Err(refusal(output, "two outputs would be this one file", "give each a name of its own"));
        }
    }
    Ok(())
}

/// Gives each input of a batch the outputs that `outputs_of` names, before any is written.
///
/// An input is refused if one of its outputs is another input, or is an earlier input's output. One for which
/// `outputs_of` gives `None` is left out.
pub fn assign_outputs(
    inputs: Vec<Input>,
    mut outputs_of: impl FnMut(&Input) -> Option<Vec<PathBuf>>,
) -> Vec<Result<Task>> {
    let (mut places, mut taken) = (Places::default(), HashSet::new());
    // Most batches write only new files, which cannot be inputs.
    let read = OnceCell::<HashSet<u64>>::new();
    let mut claim = |input: &Input, outputs: &[PathBuf]| {
        let wanted: Vec<u64> = outputs.iter().map(|output| places.of(output)).collect();
        for (output, place) in outputs.iter().zip(&wanted) {
            let is_another_input = output.exists()
                && read.get_or_init(|| inputs.iter().map(|input| places.of(&input.path)).collect()).contains(place)
                && !same_file::is_same_file(output, &input.path).unwrap_or(false);
            let output = output.display();
            if is_another_input {
                let message = format!("its output {output} is another input of this batch");
                return Err(refusal(&input.path, message, "write to another folder"));
            } else if taken.contains(place) {
                let stem = if *place == wanted[0] { " of the same stem" } else { "" };
                let message = format!("another input{stem} already goes to {output}");
                return Err(refusal(&input.path, message, "convert the two into different folders"));
            }
        }
        taken.extend(wanted);
        Ok(())
    };
    let claimed = |input| outputs_of(input).map(|outputs| claim(input, &outputs).map(|()| outputs));
    let claims: Vec<_> = inputs.iter().map(claimed).collect();
    let tasks = inputs.into_iter().zip(claims);
    tasks.filter_map(|(input, claim)| Some(claim?.map(|outputs| Task { input, outputs }))).collect()
}

/// Tells files apart by where they are. Letter case counts for nothing, since what is written here is used on Windows.
#[derive(Default)]
struct Places {
    real_folders: HashMap<PathBuf, PathBuf>,
    /// Hashes stand in for the paths, which keeps a large batch small in memory.
    hasher: RandomState,
}

impl Places {
    fn of(&mut self, path: &Path) -> u64 {
        let target = target_of(path);
        let folder = self.real_folders.entry(folder_of(&target).to_owned()).or_insert_with_key(|it| real_path(it));
        let mut hasher = self.hasher.build_hasher();
        for chunk in folder.join(target.file_name().unwrap_or_default()).as_os_str().as_encoded_bytes().utf8_chunks() {
            hasher.write(chunk.valid().to_lowercase().as_bytes());
            hasher.write(chunk.invalid());
        }
        hasher.finish()
    }
}
