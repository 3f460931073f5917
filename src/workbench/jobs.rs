//! Long work on a whole folder, a pack or a level.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::job_choice::{JobChoice, JobKind};
use super::names::{self, DROP};
use super::refusal::{Answer, Refusal};
use super::reply::Reply;
use super::report::{Archive, Report};
use super::session::Session;
use super::{files, lords};
use crate::report::{count, grouped};
use crate::stronghold::Loss;
use crate::stronghold::lord::{Choice, Pack, file_of};
use crate::titanfall::bake::{self, Scene};
use crate::{Context, Converted, Document, Error, Finding, Folder, Format, Meter, Options, Result};

/// Results wait in memory for their turn, so only this many files a thread are taken on at a time.
const FILES_PER_THREAD: usize = 8;

struct Job<'a> {
    session: &'a Session,
    choice: JobChoice,
    options: Options,
    caller: &'a Context<'a>,
}

pub(super) fn run(session: &Session, choice: JobChoice, caller: &Context<'_>) -> Answer<Reply> {
    let mut options = session.options.clone();
    (options.castle.loss, options.castle.split_steps) = (Loss::allowed_if(choice.allow_loss), choice.split_steps);
    let job = Job { session, choice, options, caller };
    match job.choice.job {
        JobKind::Check => job.check(),
        JobKind::Convert => job.convert(),
        JobKind::Port => job.port(),
        JobKind::Bake => job.bake(),
    }
}

pub(super) fn games(session: &Session) -> Reply {
    Reply::json(&game_folders(session).into_iter().map(|(name, _)| name).collect::<Vec<_>>())
}

/// The store's installs, and its own folders that hold archives or loose models. The opened one is `./`.
fn game_folders(session: &Session) -> Vec<(String, Arc<dyn Folder>)> {
    let mut homes = BTreeSet::new();
    for name in session.files.all_names() {
        let lower = format!("/{}", name.to_ascii_lowercase());
        let end = match lower.rsplit_once('.') {
            Some((stem, "vpk")) if stem.ends_with("_dir") => lower.rfind("/vpk/").or(lower.rfind('/')),
            Some((_, "mdl")) => lower.find("/models/"),
            _ => None,
        };
        homes.extend(end.map(|end| name[..end].to_owned()));
    }
    let own = homes.into_iter().map(|home| {
        let folder = session.files.folder(&home).into();
        (if home.is_empty() { "./".to_owned() } else { home }, folder)
    });
    session.files.store.games().into_iter().chain(own).collect()
}

fn failure(refusal: &Refusal) -> Vec<Finding> {
    vec![refusal.error().into()]
}

impl Job<'_> {
    /// The listed files in the folder, under their names within it. Drops and new castles are not in the opened one.
    fn inputs(&self) -> Answer<Vec<String>> {
        let listed = self.session.files.list();
        let inside = listed.iter().filter_map(|(name, _)| name.strip_prefix(&self.choice.folder));
        let inside = inside.filter(|name| !name.starts_with(DROP) && !name.starts_with(files::NEW));
        let mut inputs: Vec<String> = inside.map(str::to_owned).collect();
        inputs.sort_by_cached_key(|name| names::sort_key(name));
        match inputs.is_empty() {
            true => Err(Error::refused("the folder holds no file that worldkiln reads").into()),
            false => Ok(inputs),
        }
    }

    /// A name for the download: the folder's own, and what was done.
    fn stem(&self, what: &str) -> String {
        match names::split(self.choice.folder.trim_end_matches('/')).1 {
            own if own.is_empty() || own.starts_with(DROP) => format!("worldkiln-{what}"),
            own => format!("{own}-{what}"),
        }
    }

    fn read(&self, input: &str) -> Answer<Document> {
        let bytes = self.session.files.read(&format!("{}{input}", self.choice.folder))?;
        Ok(Document::read_owned(Arc::unwrap_or_clone(bytes), &self.options)?)
    }

    /// Calls `work` on each task in parallel, and `take` in their order.
    fn each<Task: Sync, Done: Send>(
        &self,
        tasks: &[Task],
        work: impl Fn(&Task, Context<'_>) -> Done + Sync,
        mut take: impl FnMut(&Task, Done) -> Result<()>,
    ) -> Result<()> {
        let meter = Meter::new(tasks.len(), self.caller.progress);
        for chunk in tasks.chunks(FILES_PER_THREAD * rayon::current_num_threads()) {
            let track = |task| meter.track(|progress| work(task, self.caller.with_progress(progress)));
            let results: Vec<Done> = chunk.par_iter().map(track).collect();
            self.caller.check_cancelled()?;
            chunk.iter().zip(results).try_for_each(|(task, done)| take(task, done))?;
        }
        Ok(())
    }

    fn check(&self) -> Answer<Reply> {
        let (inputs, mut report) = (self.inputs()?, Report::new());
        let check = |input: &String, context: Context<'_>| -> Answer<_> {
            let folder = self.session.files.beside(&format!("{}{input}", self.choice.folder));
            Ok(self.read(input)?.check(&context.with_file(names::split(input).1, &*folder), &self.options)?)
        };
        self.each(&inputs, check, |input, findings| {
            findings.unwrap_or_else(|refusal| failure(&refusal)).iter().for_each(|finding| report.add(input, finding));
            Ok(())
        })?;
        let summary = format!("checked {}: {}", count(inputs.len(), "file"), report.counts);
        let csv = report.to_csv();
        Ok(report.reply(summary, Some((format!("{}.csv", self.stem("findings")), csv))))
    }

    fn convert(&self) -> Answer<Reply> {
        let (mut inputs, format): (_, Format) = (self.inputs()?, self.choice.format.parse()?);
        let named = |input: &str, format: Format| {
            format!("{}{}.{}", names::split(input).0, names::stem(input), format.extension())
        };
        let all: HashSet<String> = inputs.iter().map(|input| input.to_lowercase()).collect();
        let listed = inputs.len();
        inputs.retain(|input| format.sources_beside(input).all(|it| !all.contains(&named(input, it).to_lowercase())));
        let (twins, fits) = (listed - inputs.len(), |own: Format| own.targets().contains(&format));
        inputs.retain(|input| names::format_of(input).is_none_or(|own| own == Format::Json || fits(own)));

        let convert = |input: &String, _: Context<'_>| -> Answer<_> {
            let document = Some(self.read(input)?).filter(|document| fits(document.format()));
            Ok(document.map(|it| it.convert(format, names::stem(input), &self.options)).transpose()?)
        };
        let (mut report, mut archive, mut taken) = (Report::new(), Archive::new(), HashSet::new());
        let (mut converted, mut failed) = (0, 0);
        self.each(&inputs, convert, |input, outcome| {
            let Some(outcome) = outcome.transpose() else { return Ok(()) };
            let claim = |Converted { bytes, companions, findings, .. }| {
                let beside = companions.into_iter().map(|(name, it)| (format!("{}{name}", names::split(input).0), it));
                let files: Vec<_> = [(named(input, format), bytes)].into_iter().chain(beside).collect();
                if let Some((name, _)) = files.iter().find(|(name, _)| taken.contains(&name.to_lowercase())) {
                    let clash = Error::refused(format!("another input already goes to {name}"));
                    return Err(clash.with_hint("rename one of the two").into());
                }
                taken.extend(files.iter().map(|(name, _)| name.to_lowercase()));
                Ok((files, findings))
            };
            let (files, findings) = outcome.and_then(claim).unwrap_or_else(|refusal| (Vec::new(), failure(&refusal)));
            *if files.is_empty() { &mut failed } else { &mut converted } += 1;
            findings.iter().for_each(|finding| report.add(input, finding));
            files.iter().try_for_each(|(name, bytes)| archive.add(name, bytes))
        })?;

        let mut summary = format!("converted {} to {format}", count(converted, "file"));
        if failed > 0 {
            summary += &format!(", {} failed", grouped(failed));
        }
        let unfit = listed - twins - converted - failed;
        for (number, why) in
            [(twins, "already in that format beside a source"), (unfit, "that cannot become that format")]
        {
            if number > 0 {
                summary += &format!("; passed over {} {why}", count(number, "file"));
            }
        }
        let download = archive.finish(&self.stem(format.name()), &report)?;
        Ok(report.reply(summary, download))
    }

    fn port(&self) -> Answer<Reply> {
        let JobChoice { folder, aic, aiv, troops, .. } = self.choice.clone();
        let (name, files) = lords::pack_folder(self.session, &folder)?;
        let pack = Pack::read(&Context::new(name, &*files), &Choice { aic, aiv, troops })?;
        pack.ensure_chosen()?;
        let (mut report, mut archive, mut unported) = (Report::new(), Archive::new(), Vec::new());
        pack.findings().iter().for_each(|finding| report.add(file_of(finding), finding));
        self.each(
            pack.lords(),
            |lord, context| lord.port(&context.with_file(name, &*files), &self.options.castle),
            |lord, ported| {
                let ported = ported?;
                ported.findings.iter().for_each(|finding| report.add(file_of(finding), finding));
                unported.extend(ported.files.is_empty().then(|| lord.name().to_owned()));
                ported
                    .files
                    .iter()
                    .try_for_each(|(it, bytes)| archive.add(&format!("{}/{it}", lord.folder_name()), bytes))
            },
        )?;
        let mut summary = format!("ported {}", count(pack.lords().len() - unported.len(), "lord"));
        if !unported.is_empty() {
            summary += &format!("; not ported: {}", unported.join(", "));
        }
        let download = archive.finish(&self.stem("ported"), &report)?;
        Ok(report.reply(summary, download))
    }

    fn bake(&self) -> Answer<Reply> {
        let JobChoice { file, quality, reachable_only, game: wanted, .. } = &self.choice;
        let mut game = self.options.bsp.game.clone();
        if let Some(wanted) = wanted {
            let found = game_folders(self.session).into_iter().find(|(name, _)| name == wanted);
            let (name, folder) =
                found.ok_or_else(|| Refusal::new("no-such-file", format!("there is no game in {wanted}")))?;
            game = game.with_folder(&name, folder);
        }
        let (name, folder) = (names::split(file).1, self.session.files.beside(file));
        let reading = self.caller.with_progress(&|_, _| {}).with_file(name, &*folder);
        let scene = Scene::read_with(&*self.session.files.open(file)?, &game, reading)?;
        let options = bake::Options { quality: *quality, reachable_only: *reachable_only, ..Default::default() };
        let (baked, mut report) = (bake::bake_with(&scene, &options, *self.caller)?, Report::new());
        baked.findings.iter().for_each(|finding| report.add(name, finding));
        Ok(report
            .reply(format!("baked {}", baked.summary), Some((format!("{}.stbsp", names::stem(file)), baked.bytes))))
    }
}
