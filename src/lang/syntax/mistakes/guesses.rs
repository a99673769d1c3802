//! What newcomers commonly guess, each with the language's own form.

use super::pattern;
use crate::lang::diagnostic::clip;

/// Where a guess stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    /// It is a statement that does not parse.
    Statement,
    /// It is an undeclared name in place of a region.
    Region,
    /// It is an undeclared name in place of a shape.
    Shape,
    /// It is an undeclared name in place of a field.
    Field,
}

use Guess::{Field, Region, Shape, Statement};

/// Each guess is a pattern, as pattern.rs describes them, and its advice. The first match counts.
#[rustfmt::skip]
const GUESSES: &[(Guess, &str, &str)] = &[
    // Other words for a statement.
    (Statement, "put|add|spawn|drop|insert|create NAME ...", "write `place {1} {2}`"),
    (Statement, "put|add|spawn|drop|insert", "pieces are put down with `place Torch at 3,0`"),
    (Statement, "assert|check|require|ensure|verify|test|assume ...", "write `expect {1}`"),
    (Statement, "input|scan|scanf|cin|get|gets|readln", "input is taken with `read $n`"),
    (Statement, "board|field|matrix|table|room|size NUMBER", "a board is made with `grid 8x8`"),
    (Statement, "board|matrix", "a board is made with `grid 8x8`"),
    (Statement, "cout|echo|output|write|writeln|printf|println|puts|log|answer",
        "write `print $n`, or `count covered` for a number of cells"),
    (Statement, "delete|del|erase|clear|destroy|kill|take",
        "pieces are taken away with `remove 3,0`, and walls with `open 3,0`"),
    (Statement, "move|push|shift|rotate|turn",
        "a piece cannot be moved or turned: `remove` it, and `place` it again"),
    (Statement, "walls|block|obstacle|fill", "walls are built with `wall 2,3`"),
    (Statement, "draw|display|render|plot",
        "`show` prints the board; `scene draw` makes a picture"),
    (Statement, "query|is", "`ask 2,3` says whether a cell is covered"),
    (Statement, "include|load", "write `use NAME` for a pack, or `import \"FILE\"` for a level"),
    (Statement, "piece|unit|type|class|struct", "a kind is declared as `kind Lamp reaches disc 3`"),
    (Statement, "region|area", "cells are named with `zone top = row 0`"),
    (Statement, "def|define|fn|func|function|macro|proc",
        "a block is named with `rule NAME { … }`, and a region with `zone NAME = …`"),
    (Statement, "solve|minimize|minimise|optimize|optimise",
        "`cover open with Torch` searches for the fewest pieces"),
    // Loops and blocks.
    (Statement, "break|continue|exit|stop|goto",
        "a loop cannot be left early: end it with `repeat until $n = 3 { … }`, or skip a part \
         with `if`"),
    (Statement, "while|until|loop|do",
        "there is no `while`: loop with `repeat 5 { … }`, `repeat until $n = 3 { … }` or `for`"),
    (Statement, "elif|elseif|elsif", "write `else if`"),
    (Statement, "foreach", "write `for $r,$c in row 0 { … }`"),
    (Statement, "for ... range|to|(", "write `for $i in 1..5 { … }`, which includes both ends"),
    (Statement, "repeat NUMBER HERE times", "write `repeat {1} { … }`"),
    (Statement, "end|endif|fi|done END", "a block ends with `}`"),
    (Statement, "if|for|repeat|else ... HERE then|do|:", "a block stands between `{` and `}`"),
    (Statement, "{", "a `{` stands on the line of its `kind`, `scenario`, `if`, `repeat` or `for`"),
    (Statement, "and|or|except|facing|reaching",
        "a statement ends with its line; join this to the line above"),
    (Statement, "repeat while|forever",
        "write `repeat until $n = 3 { … }`, or `repeat until stable { … }`"),
    (Statement, "repeat until ... HERE max|limit|times|up|within",
        "a limit is written `at most 100`, just before the `{`"),
    (Statement, "repeat until no|nothing? NAME HERE {|change|changes|changed|happens",
        "`repeat until stable { … }` loops until nothing changes; any other loop needs a \
         condition, such as `some wall`"),
    // Conditions.
    (Statement, "if|expect not some|no ...",
        "`not` takes a condition in parentheses: `not (some wall)`"),
    (Statement, "if|expect not NUMBER HERE",
        "`not` takes a condition in parentheses: `not ($n = 3)`"),
    (Statement, "if|expect any|exists HERE NAME", "`some {1}` asks whether it has a cell"),
    (Statement, "if|expect all|every|each HERE NAME is|are ...",
        "`is` speaks of every cell already: `{1} is {2}`"),
    (Statement, "if|expect NUMBER <|> =? NUMBER HERE <|>",
        "a comparison has two sides: `0 < $n and $n < 9`"),
    (Statement, "if|expect NUMBER , NUMBER HERE in|inside|on|= =? NAME",
        "a cell is tested with `is`: `{1},{2} is {3}`"),
    // Definitions.
    (Statement, "call|run|invoke ...", "write `{1}`: a rule is run by its name and parentheses"),
    (Statement, "return",
        "nothing is returned: `print` an answer, or keep it with `let` in a variable from above"),
    (Statement, "... within HERE NAME steps",
        "a number's name starts with `$`, also as a parameter: `${2}`"),
    // Fields.
    (Statement, "set VARIABLE to|= ...", "write `let {1} = {2}`; `set` is for fields"),
    (Statement, "set NAME = ...", "write `set {1} to {2}`; a variable is set with `let`"),
    (Statement, "set NAME HERE at|in ... to|= ...", "write `set {1} on {2} to {3}`"),
    (Statement, "set NAME on ... HERE = ...", "write `set {1} on {2} to {3}`"),
    (Statement, "set? NAME [ ... ] to|= ...", "write `set {1} on {2} to {3}`"),
    (Statement, "... NAME HERE [ ... ]", "a field's number on a cell is `{2} at {3}`"),
    (Statement, "... cells where ... and|or NAME HERE <|>|=|!",
        "each comparison has its own `cells where`: `cells where a > 1 and cells where a < 5`"),
    (Statement, "count|list|expect ... HERE where", "it is `open and cells where height > 3`"),
    (Statement, "count|list cells? where|with|whose NAME <|>|=|!",
        "the cells with some numbers are `cells where {1} > 3`"),
    (Statement, "... HERE average|avg|mean", "divide a sum: `(sum of height) / (count all)`"),
    (Statement, "... HERE sum|total (|NAME", "a sum is written `sum of height`, or `… in row 1`"),
    (Statement, "... sum HERE", "a sum is written `sum of height`, or `… in row 1`"),
    (Statement, "... sum|min|max of NAME HERE on|over|at",
        "the cells follow `in`: `sum of {2} in row 1`"),
    (Statement, "field|set ... =|to if", "a formula chooses with `on`: `1 on wall else 0`"),
    (Statement, "field|set ... =|to HERE wall|open|empty|occupied|covered|uncovered",
        "a region becomes numbers with `on`: `1 on wall else 0`"),
    (Statement, "field|set ... =|to steps from ... HERE END",
        "add `else` and the number for the cells that no walk reaches: `… else -1`"),
    (Statement, "field|set ... =|to ... on ... HERE END",
        "add `else` and the number for the other cells: `1 on wall else 0`"),
    (Statement, "field|set ... count ... HERE in|within",
        "the neighbours are counted with `count wall around square 1`"),
    (Statement, "count ... HERE around",
        "this gives each cell a number: `field near = count wall around square 1`"),
    (Statement, "legend ... field NAME HERE END", "give the number: `field {2} = 0`"),
    (Statement, "legend ... \" NAME HERE =", "a number is stored with `field {2} = …`"),
    (Statement, "show row|column|layer? HERE NUMBER|wall|open|empty|all|covered|uncovered",
        "`show` takes a field; for a part of the board, write `show in row 1`"),
    // Walks.
    (Statement, "... HERE diagonal|diagonally|diagonals",
        "`moving square 1` allows diagonal steps"),
    (Statement, "... HERE distance|dist|shortest|length",
        "the length of a shortest walk is `steps from 0,0 to 2,3`"),
    (Statement, "... path|way|walk HERE from|between",
        "the cells of the shortest walks are `route from 0,0 to 2,3`"),
    (Statement, "teleport|teleporter|warp", "write `portal from 0,0 to 2,3`"),
    (Statement, "portal from ... to HERE", "a portal lands on one cell, such as `2,3`"),
    // Legends and maps.
    (Statement, "legend HERE NAME|NUMBER", "the character stands in quotes: `legend \"{1}\" wall`"),
    (Statement, "legend ... HERE -|to \"", "a range is written `legend \"a\"..\"z\" wall`"),
    (Statement, "legend ... \" HERE =|:|-",
        "nothing stands before the meaning: `legend \"x\" wall`"),
    (Statement, "legend ... HERE and|zone|field|wall|open",
        "several meanings are parted by commas: `legend \"*\" Box, zone goals`"),
    (Statement, "read grid|map HERE \"", "the characters follow `of`: `read grid of \".#\"`"),
    (Statement, "unmark NAME END", "write `unmark all as {1}` to empty it"),
    (Statement, "kind|shape ... HERE mirrored", "only a region can be mirrored, and no shape"),
    (Statement, "... HERE mirror|flip|flipped|reflected|reversed", "it is `wall mirrored east`"),
    (Statement, "... mirror|flip|reflect HERE", "it is `wall mirrored east`"),
    (Statement, "... HERE rotated|turned|transposed",
        "a region cannot be turned, but `wall mirrored east mirrored south` is half a turn"),
    // Functions.
    (Statement, "... min|max ( ... HERE ,",
        "it takes two numbers; for more, write `min(1, min(2, 3))`"),
    (Statement, "... HERE sqrt|pow|floor|ceil|round|gcd|len|log|rand|random (",
        "the only functions are `min`, `max` and `abs`"),
    // Variables.
    (Statement, "let? VARIABLE + = ...", "write `let {1} = {1} + {2}`"),
    (Statement, "let? VARIABLE - = NUMBER END", "write `let {1} = {1} - {2}`"),
    (Statement, "let? VARIABLE - = ...", "write `let {1} = {1} - ({2})`"),
    (Statement, "let? VARIABLE * = NUMBER END", "write `let {1} = {1} * {2}`"),
    (Statement, "let? VARIABLE * = ...", "write `let {1} = {1} * ({2})`"),
    (Statement, "let? VARIABLE + + END", "write `let {1} = {1} + 1`"),
    (Statement, "let? VARIABLE - - END", "write `let {1} = {1} - 1`"),
    (Statement, "let? NAME + =|+", "add to a variable with `let ${1} = ${1} + 1`"),
    (Statement, "var|int|const|long|set? VARIABLE =", "set a variable with `let {1} = …`"),
    (Statement, "var|int|const|long NAME", "set a variable with `let ${1} = …`"),
    (Statement, "NAME = ...",
        "write `let ${1} = {2}` for a number, `zone {1} = …` for cells, or `set {1} to …` for a \
         field"),
    (Statement, "read VARIABLE HERE VARIABLE", "variables are parted by commas: `read {1}, {2}`"),
    // Phrases with a word too many or too few.
    (Statement, "wall at|on ...", "write `wall {1}`"),
    (Statement, "open at|on ...", "write `open {1}`"),
    (Statement, "remove at|on|from ...", "write `remove {1}`"),
    (Statement, "remove NAME at|on|from|in ...",
        "write `remove {2}`, which takes whatever stands there"),
    (Statement, "ask at ...", "write `ask {1}`"),
    (Statement, "place NAME HERE NUMBER , ...", "write `place {1} at {2},{3}`"),
    (Statement, "expect NUMBER , NUMBER HERE NAME END", "write `expect {1},{2} is {3}`"),
    (Statement, "expect NUMBER , NUMBER HERE NAME ...", "write `expect {1},{2} is {3} {4}`"),
    (Statement, "expect NAME HERE NAME END", "write `expect {1} is {2}`"),
    (Statement, "expect|if ... HERE are", "write `is`, as in `expect row 0 is covered`"),
    (Statement, "count|list NAME HERE cells|squares|tiles END", "a region needs no noun: `{1}`"),
    (Statement, "count|list ... HERE in|on|at",
        "regions are narrowed with `and`: `wall and row 0`"),
    (Statement, "print count END", "say what to count, as in `print count covered`"),
    (Statement, "print NAME END",
        "for a region, write `count {1}` or `list {1}`; text goes in quotes, `print \"{1}\"`; \
         and a variable starts with `$`"),
    (Statement, "print \" ... HERE +", "a string takes variables in it, as in `print \"total: $n\"`"),
    (Statement, "... NUMBER , NUMBER HERE to|: NUMBER ,", "a box is written `1,1..4,4`"),
    (Statement, "... reaches|reaching NUMBER HERE END|}",
        "a distance needs a shape, such as `square {2}`, `diamond {2}` or `disc {2}`"),
    (Statement, "print ... HERE ,", "several values go in one string, as in `print \"$a $b\"`"),
    (Statement, "grid|lawn|world NAME|VARIABLE x? NAME|VARIABLE? END",
        "a size is written `5x10`, or with variables and spaces: `$n x $m`"),
    (Statement, "grid|lawn|world NUMBER HERE by|NUMBER|END", "a size is written like `5x10`"),
    // Marks from other languages.
    (Statement, "... HERE ^", "there are no powers: write 10^9 out, as `1_000_000_000`"),
    (Statement, "... NUMBER * * NUMBER", "there are no powers: write 10^9 out, as `1_000_000_000`"),
    (Statement, "... HERE e3|e4|e5|e6|e7|e8|e9|e12|e18", "write 1e9 out, as `1_000_000_000`"),
    (Statement, "... HERE &", "write `and`"),
    (Statement, "... HERE |", "write `or`"),
    (Statement, "... HERE !", "write `not`, as in `not covered`, or `no`, as in `expect no dark`"),
    (Statement, "... HERE [", "a cell is written `2,3`, and a range `1..5`"),
    (Statement, "/|-", "a comment starts with `#`"),
    // Other words for a region.
    (Region, "attacked|threatened|hit|lit|bright|visible|seen|watched|guarded|protected|reached",
        "the cells that pieces reach are `covered`"),
    (Region, "unattacked|unlit|unseen|hidden|unguarded|unprotected|unreached",
        "the open cells that no piece reaches are `uncovered`"),
    (Region, "blocked|obstacle|obstacles", "the walls are `wall`"),
    (Region, "free|vacant|blank|unoccupied", "the open cells without a piece are `empty`"),
    (Region, "everything|everywhere|board|grid|cells", "the whole board is `all`"),
    (Region, "border|boundary|edges|perimeter", "the board's outer cells are `edge of all`"),
    (Region, "neighbours|neighbors|adjacent", "the cells next to a region are `beside Torch`"),
    // Other words for a field.
    (Field, "x|y|z|r|c|i|j|col", "a cell's own numbers are `row`, `column` and `layer`"),
    (Field, "board|grid|map|world|lawn", "`show` by itself prints the board"),
    // Other words for a shape.
    (Shape, "knight|king|queen|rook|bishop|pawn",
        "`use chess` has the chessmen, and shapes such as `knight-move`; `pattern` draws others"),
    (Shape, "circle|radius|range|sphere|ball|round", "a round shape is `disc 3`"),
    (Shape, "box|rect|rectangle|area|cube", "write `square 2`, or a box such as `-1,0..1,4`"),
    (Shape, "line|beam|laser|row|column|diagonal", "a line is `ray east`, or `ray east west 5`"),
    (Shape, "cross|plus", "a cross is `diamond 1`, or `ray north south east west`"),
];

/// What a guess should have been.
pub struct Advice {
    pub help: String,
    /// The whole text in the language's own form, if the advice spells that out.
    pub rewritten: Option<String>,
}

/// The advice for a text that is a common guess. `stop` is the offset at which it went wrong.
pub fn advice(place: Guess, text: &str, stop: usize) -> Option<Advice> {
    let tokens = pattern::tokens(text, stop)?;
    let mut guesses = GUESSES.iter().filter(|guess| guess.0 == place);
    guesses.find_map(|&(_, pattern, help)| {
        let captures = pattern::captures(pattern, &tokens)?;
        let quoted: Vec<&str> = captures.into_iter().map(|bytes| &text[bytes]).collect();
        let takes_all = pattern.ends_with("...") || pattern.ends_with("END");
        let form = help
            .strip_prefix("write `")
            .and_then(|rest| rest.split('`').next());
        Some(Advice {
            help: pattern::fill(help, quoted.iter().map(|part| clip(part))),
            rewritten: match form {
                Some(form) if takes_all => Some(pattern::fill(form, &quoted)),
                Some(_) | None => None,
            },
        })
    })
}

/// The advice for an undeclared name that is a common guess.
pub fn advice_on_name(place: Guess, name: &str) -> Option<String> {
    advice(place, name, 0).map(|advice| advice.help)
}
