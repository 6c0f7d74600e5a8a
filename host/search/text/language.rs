//! Tells a passage's language by its function words, and stems words in that language.

use super::words::{Word, comparable};
use frostem::{Algorithm, Stemmer};
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Each stemmer, with the words that hold a sentence together and say nothing of its subject.
/// English is first, and stands in for any language that is not here.
const LANGUAGES: [(Algorithm, &str); 7] = [
    (
        Algorithm::English,
        "a about after again all also am an and any are aren as at be because been before being \
         both but by can could couldn d did didn do does doesn doing don during each for from had \
         has have having he her here him his how i if in into is isn it its just ll m many me much \
         my no nor not of on or our re s she should shouldn so some such t than that the their them \
         then there these they this those to too us ve very was wasn we were what when where \
         whether which while who whom whose why will with won would wouldn you your",
    ),
    (
        Algorithm::Dutch,
        "aan al als ben bij dan dat de deze die dit door dus een en er geen had hadden heb hebben \
         heeft het hij hoe hun ik in is je kan kunnen maar me met mijn moet naar niet nog nu of om \
         omdat onze ook op over te toen tot uit van voor waar waarom wanneer waren was wat we wel \
         welke werd wie wij worden wordt ze zich zij zijn zo zou",
    ),
    (
        Algorithm::German,
        "aber als am an auch auf aus bei bis das dass dem den der des die diese dieser durch ein \
         eine einem einen einer eines er es für gibt haben hat hatte ich ihr ihre im in ist kann \
         man mit nach nicht noch oder sein seine sich sie sind so über um und uns viele vom von vor \
         wann war waren warum was weil welche welchem welchen welcher welches wenn wer werden wie \
         wir wird wo wurde wurden zu zum zur",
    ),
    (
        Algorithm::French,
        "a à au aux avec avons c ce ces cette comme comment d dans de des du elle en est et été \
         être il ils j je l la le les leur mais n ne nos notre nous on ont ou où par pas plus pour \
         pourquoi qu quand que quel quelle quelles quels qui s sa se ses son sont sur un une vous y",
    ),
    (
        Algorithm::Spanish,
        "a al como cómo con cuál cuando cuándo de del dónde el ella en entre era es esta está están \
         este esto fue ha han hay hemos la las le lo los más me mi muy no nos nuestro o para pero \
         por porque que qué quién se ser si sin sobre son su sus un una y ya",
    ),
    (
        Algorithm::Portuguese,
        "a à ao aos as com como da das de do dos e é ela ele em entre era essa esse esta está este \
         eu foi foram há isso já mais mas muito na não nas no nos nós nosso o onde os ou para pela \
         pelo por porque qual quando que quem são se sem ser seu sobre sua tem um uma você",
    ),
    (
        Algorithm::Italian,
        "a abbiamo al alla anche che chi come con cosa da dal dei del della delle di dove e è gli \
         ha hanno i il in l la le lo ma nel nella non o per perché più quale quando questa questo \
         se si sono su sul un una",
    ),
];

/// For each function word, a bit for each language that has it.
static FUNCTION_WORDS: LazyLock<HashMap<&str, u8, FxBuildHasher>> = LazyLock::new(|| {
    let mut all = HashMap::with_capacity_and_hasher(512, FxBuildHasher);
    for (index, (_, words)) in LANGUAGES.iter().enumerate() {
        (words.split(' ')).for_each(|word| *all.entry(word).or_default() |= 1 << index);
    }
    all
});

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Language(usize);

impl Language {
    pub const COUNT: usize = LANGUAGES.len();

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    pub fn index(self) -> usize {
        self.0
    }

    /// `None` if there are too few function words to tell. One alone is often another language's
    /// noun, as in "Red Hat".
    pub fn of(words: &[Word]) -> Option<Self> {
        let mut counts = [0; Self::COUNT];
        for bits in words.iter().filter_map(|it| FUNCTION_WORDS.get(&*it.text)) {
            for (index, count) in counts.iter_mut().enumerate() {
                *count += usize::from(bits >> index & 1);
            }
        }
        let best = Self::all().min_by_key(|it| std::cmp::Reverse(counts[it.0]));
        best.filter(|best| counts[best.0] > 1)
    }

    pub fn is_function_word(self, word: &str) -> bool {
        (FUNCTION_WORDS.get(word)).is_some_and(|bits| bits >> self.0 & 1 == 1)
    }

    /// The terms under which a word of this language is indexed. Each begins with a mark for the
    /// language, so that a stem is only ever compared with stems of the same stemmer. A word with
    /// accents may have two, as stemmers need the accents that people leave out when they search.
    pub fn terms(self, word: &str) -> Vec<String> {
        let bare = comparable(word);
        if !bare.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return vec![format!("-{bare}")];
        }
        let stemmer = Stemmer::new(LANGUAGES[self.0].0);
        let term = |word| format!("{}{}", self.0, comparable(&stemmer.stem(word)));
        let mut terms = vec![term(word)];
        terms.extend((bare != word).then(|| term(&bare)));
        terms.dedup();
        terms
    }

    /// The language that gave a term, and the term without its mark.
    pub fn of_term(term: &str) -> (Self, &str) {
        let (mark, stem) = term.split_at_checked(1).unwrap_or_default();
        let known = mark.parse().ok().filter(|index| *index < Self::COUNT);
        (Self(known.unwrap_or_default()), stem)
    }
}
