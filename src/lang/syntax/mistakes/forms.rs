//! How statements and phrases are written, as messages show them.

/// The form of each statement, by its first word.
#[rustfmt::skip]
pub const STATEMENT_FORMS: &[(&str, &str)] = &[
    ("grid", "`grid 5x10`, then `from CELL` and `as x,y` if wanted"),
    ("lawn", "`lawn 5x10`, then `from CELL` and `as x,y` if wanted"),
    ("world", "`world 5x5`, then `from CELL` and `as x,y` if wanted"),
    ("kind", "`kind NAME reaches SHAPE` or `kind NAME { reaches SHAPE; solid; stacks; cost 2 }`"),
    ("place", "`place KIND at 3,0` or `place KIND on REGION`, then `facing DIRECTION` if wanted"),
    ("ask", "`ask 2,2`, with as many cells as wanted"),
    ("why", "`why 2,2`"),
    ("zone",
        "`zone NAME = REGION`, `zone NAME(place, $n) = REGION`, or `zone NAME` for one to `mark`"),
    ("shape", "`shape NAME = SHAPE`, or `shape NAME($n) = SHAPE`"),
    ("way", "`way NAME = WAY...`, as in `way careful(place) = avoiding place`"),
    ("rule", "`rule NAME { … }`, or `rule NAME(place, $n) { … }`"),
    ("portal", "`portal from REGION to CELL`"),
    ("field", "`field NAME` for one to `set`, or `field NAME = FORMULA`"),
    ("set", "`set FIELD to FORMULA`, or `set FIELD on REGION to FORMULA`"),
    ("mark", "`mark REGION as NAME`"),
    ("unmark", "`unmark REGION as NAME`"),
    ("legend",
        "`legend \"T\" KIND`, or with `wall`, `open`, `zone NAME` or `field NAME = 1` in place \
         of KIND"),
    ("map", "`map \"\"\"` with rows on the lines below, or `map from \"FILE\"`"),
    ("show",
        "`show`, or with numbers `show FIELD` or `show (FORMULA)`, then `in REGION` if wanted"),
    ("say", "`say covered \"TEXT\"`, and likewise for `wall`, `occupied` and `uncovered`"),
    ("expect",
        "`expect REGION is REGION`, `expect no REGION`, `expect some REGION`, `expect VALUE = \
         VALUE` or `expect output BLOCK`"),
    ("scenario", "`scenario \"NAME\" { … }`"),
    ("cover",
        "`cover REGION with KIND` or `cover most of REGION with NUMBER KIND`, then any of `on \
         REGION`, `2 times`, `to level 8`, `any facing`, `apart`, `linked`, `preferring REGION`, \
         `replacing REGION`, `where possible`, `effort 10` and `within 5 seconds`"),
    ("pack",
        "`pack REGION with KIND`, then any of `apart`, `any facing`, `preferring REGION`, \
         `effort 10` and `within 5 seconds`"),
    ("let", "`let $n = VALUE`"),
    ("if",
        "`if CONDITION { … }`, with a condition such as `$n > 0` or `some wall`, then `else { … \
         }` if wanted"),
    ("else", "`} else { … }` or `} else if CONDITION { … }`"),
    ("line", "`line { … }`"),
    ("repeat",
        "`repeat 5 { … }`, `repeat until $n = 3 { … }`, `repeat until stable { … }`, or for \
         input `repeat until end { … }`"),
    ("for", "`for $i in 1..5 { … }` or `for $r,$c in REGION { … }`"),
    ("read",
        "`read $n in 1..100, $name as kind`, `read $x, $y like \"$x,$y\"`, `read map`, `read \
         grid` or `read FIELD`"),
];

/// The form of each phrase that stands within a statement, by a word that only it has.
#[rustfmt::skip]
pub const PHRASE_FORMS: &[(&str, &str)] = &[
    ("steps", "`steps from 0,0 to 2,3`, or the region `within 5 steps of 0,0`"),
    ("route", "`route from 0,0 to 2,3`"),
    ("jumping", "`jumping 4 high 5 across`"),
    ("sliding", "`sliding on ice`"),
    ("standing", "`standing on platforms`"),
    ("opening", "`opening doors with keys`"),
    ("rising", "`rising <= 1 in height`"),
    ("mirrored", "`mirrored east` for the columns, `south` for the rows and `up` for the layers"),
];
