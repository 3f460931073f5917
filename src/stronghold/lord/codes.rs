//! The findings about lords.

use crate::finding::codes;

codes! {
    MISSING_FIELD = "missing-field", Error, "A personality lacks a field";
    BAD_VALUE = "bad-value", Error,
        "A name or a number is not of its kind, or outside the range that UCP3 is reported to accept; a list is too short";
    MISSING_CASTLE = "missing-castle", Warning,
        "A mapped file is absent or outside the lord's folder, or its key is no slot";
    INCOMPLETE_LORD = "incomplete-lord", Warning, "There is no personality, or no castle";
    NOT_A_LORD = "not-a-lord", Warning, "A `character.json` has no `meta.json` beside it";
    OLD_PERSONALITY_FORMAT = "old-personality-format", Warning, "An `.aic` file, which is not read";
    RECRUIT_ODDS = "recruit-odds", Warning, "The chances to defend, raid and attack do not add up to 100";
    POPULARITY_ORDER = "popularity-order", Warning,
        "Critical, lowest and highest popularity do not rise in that order";
    SELLS_OWN_WEAPONS = "sells-own-weapons", Warning,
        "The lord sells what its defenders, raiders or main attackers carry";
    NO_RECRUITING_BUILDING = "no-recruiting-building", Warning,
        "The castle lacks a building that a recruited troop needs. For sorties it is a note, since authors seem to switch them off this way";
    NO_WEAPON_SOURCE = "no-weapon-source", Warning,
        "No workshop is set to make what those troops carry, and the lord buys no weapons";
    NO_MOAT_DIGGER = "no-moat-digger", Warning,
        "The castle has a moat, and the lord no diggers that it can recruit";
    NO_ENGINEERS = "no-engineers", Warning,
        "The castle has markers for oil or siege engines, and no engineers' guild";
    NO_RAW_GOODS = "no-raw-goods", Warning, "A mill has no wheat, or a brewery no hops, grown or bought";
    UNKNOWN_FIELD = "unknown-field", Note, "Keys that the game itself lacks, such as those of UCP3's modules";
    RAID_ENGINES_CAPPED = "raid-engines-capped", Note,
        "`HarassingSiegeEnginesMax` is above 10, where the classic game is reported to stop";
    DEFENDER_WITHOUT_MARKER = "defender-without-marker", Note,
        "The castle has no marker for one of the lord's defenders";
    NO_COUNTERPART = "no-counterpart", Warning,
        "Values that have no key in the Definitive Edition are dropped; `dropped` lists them";
    DEFAULT_VALUE = "default-value", Warning,
        "The pack does not set a value of the figure or the troops; `defaults` lists them. For UCP2 it is a note";
    BAD_PORTRAIT = "bad-portrait", Warning, "The portrait cannot be read, and the lord does without";
    RENAMED_LORD = "renamed-lord", Warning, "The folder could not have the lord's name";
    OTHER_FILES = "other-files", Warning,
        "The lord's folder already holds castles or personalities that the port did not write, and the game would read them too";
    NEW_KEYS = "new-keys", Note, "Keys that no classic lord has a value for got the usual ones";
    NOT_PORTED = "not-ported", Note,
        "Texts, voice, videos, castles in no slot, parts that are switched off, a castle's repeated slots, or a lord that needs no port";
}
