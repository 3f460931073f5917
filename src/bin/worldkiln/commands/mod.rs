//! The commands, one file each.

mod bake;
mod bsp;
mod castle;
mod check;
mod completions;
mod convert;
mod demo;
mod diff;
mod games;
mod info;
mod inspect;
mod lord;
mod minimap;
mod render;
mod stbsp;
mod survey;
mod vpk;
mod vtex;

use worldkiln::Options;

#[cfg(feature = "viewer")]
pub use self::castle::flags::CheckFlags as CastleFlags;
use crate::App;
use crate::failure::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Say what files are, in a few lines each
    Info(info::Info),
    /// Find what is wrong with files
    Check(check::Check),
    /// List every field of a file with its byte range, and the bytes that nothing explains
    Inspect(inspect::Inspect),
    /// Write files in another format
    Convert(convert::Convert),
    /// Draw a file as PNG or SVG
    Render(render::Render),
    /// Compare two files by meaning
    Diff(diff::Diff),
    /// Look at files, and edit castles, in the browser
    #[cfg(feature = "viewer")]
    View(crate::serve::View),
    /// Write a sample of every format, with pictures
    Demo(demo::Demo),
    /// Stronghold Crusader: count, repair and transform castles, and try them on maps
    #[command(subcommand, after_help = "Example:\n  worldkiln castle repair wolf1.aiv mended.aiv")]
    Castle(castle::Command),
    /// Stronghold Crusader: list and check packs of lords, and port them to the Definitive Edition
    #[command(subcommand, after_help = "Example:\n  worldkiln lord port my-pack --out-dir ported")]
    Lord(lord::Command),
    /// Firefall: get textures out of the virtual texture, and put them in
    #[command(subcommand, after_help = "Example:\n  worldkiln vtex export Firefall/system/vt --all --out-dir textures")]
    Vtex(vtex::Command),
    /// Firefall: list, extract and build the tiles of a mini-map
    #[command(subcommand, after_help = "Example:\n  worldkiln minimap tiles 12.worldDir")]
    Minimap(minimap::Command),
    /// Titanfall 2 and Apex: query and bake texture-streaming data
    #[command(subcommand, after_help = "Example:\n  worldkiln stbsp bake mp_box.bsp mp_box.stbsp")]
    Stbsp(stbsp::Command),
    /// Titanfall 2: list the models and materials of a map
    #[command(subcommand, after_help = "Example:\n  worldkiln bsp models mp_box.bsp --game Titanfall2")]
    Bsp(bsp::Command),
    /// Titanfall: list, extract and verify the files of a VPK archive
    #[command(subcommand, after_help = "Example:\n  worldkiln vpk list englishclient_mp_glitch.bsp.pak000_dir.vpk")]
    Vpk(vpk::Command),
    /// List the installs of the games on this computer
    Games(games::Games),
    /// Report what your copy of a game shows about the formats, with none of its content
    Survey(survey::Survey),
    /// Print a script that completes worldkiln's commands in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::Info(command) => command.run(app),
            Self::Check(command) => command.run(app),
            Self::Inspect(command) => command.run(app),
            Self::Convert(command) => command.run(app),
            Self::Render(command) => command.run(app),
            Self::Diff(command) => command.run(app),
            #[cfg(feature = "viewer")]
            Self::View(command) => command.run(app),
            Self::Demo(command) => command.run(app),
            Self::Castle(command) => command.run(app),
            Self::Lord(command) => command.run(app),
            Self::Vtex(command) => command.run(app),
            Self::Minimap(command) => command.run(app),
            Self::Stbsp(command) => command.run(app),
            Self::Bsp(command) => command.run(app),
            Self::Vpk(command) => command.run(app),
            Self::Games(command) => command.run(app),
            Self::Survey(command) => command.run(app),
            Self::Completions(command) => command.run(app),
        }
    }

    /// Whether the main thread will be busy serving, and so of no use to the thread pool.
    pub fn is_server(&self) -> bool {
        #[cfg(feature = "viewer")]
        return matches!(self, Self::View(_));
        #[cfg(not(feature = "viewer"))]
        false
    }
}

/// The flags that override how a format's open points are read.
#[derive(Debug, clap::Args)]
pub struct ReadFlags {
    #[command(flatten)]
    vtex: vtex::flags::ReadFlags,
    #[command(flatten)]
    minimap: minimap::flags::ReadFlags,
    #[command(flatten)]
    stbsp: stbsp::flags::ReadFlags,
}

impl ReadFlags {
    pub fn options(&self) -> Outcome<Options> {
        let mut options = Options::default();
        options.vtex = self.vtex.options();
        self.minimap.apply(&mut options)?;
        self.stbsp.apply(&mut options)?;
        Ok(options)
    }
}
