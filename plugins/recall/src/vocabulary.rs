//! What the words of a prompt say by themselves, whatever the vault holds.
//!
//! A small vault cannot tell that "fix" and "test" are in every other prompt, and a vault of other
//! subjects finds them rare.

use notes::among;

/// Words of steering an agent, in English and in Dutch. They name no subject.
const EVERYDAY: &str = "above actually add against ago agree ahead almost already always another \
    anything anyway app apply ask back bad begin below best better bit branch break broke broken \
    bug build call cancel carry change check choose chose class clean code come command commit \
    conclude config continue cool correct create current data debug decide decision delete diff \
    discuss done earlier easy edit else end enough error even ever every everything exactly \
    expect explain fail failure far feature feel few file find fine finish first fix folder \
    forget forgot forward function further get git give go good got great guess happen hello \
    help hey hi hmm hold idea implement instead issue keep know last later leave less let lgtm \
    like line lint list little long look lot made make maybe mean merge message method might \
    mind miss moment month more morning most move must name need never new next nice nothing now \
    ok okay once one only open other out output part pass perfect perhaps pick place please \
    possible pr pretty previous previously probably problem proceed project pull push put quick \
    quickly quite rather read ready really reason remember remind remove rename repeat repo rest \
    return revert review right run said same say script second see seem set settle short shorter \
    show simple simply since skip small something sorry sound start status step still stop \
    summarize sure take talk tell test thank thing think thought through time today together try \
    two understand undo until up update use wait want way week well went whole without work \
    write wrong yeah yep yes yesterday yet aanpassen bedankt bestand doe draai eerder even fout \
    ga gebruik gebruiken gebruikt goed graag ja kijk maak nee nieuwe opnieuw toe verder voeg \
    vorige besloten gekozen";

/// The words of English and Dutch grammar. Search leaves these out by itself, but a lesson is not searched.
const FILLERS: &str = "about after all also and any are because been before being between both but \
    can cannot could did didn does doesn doing don down during each for from had has have her here \
    him his how into isn its just may much not off onto our over own per shall she should some \
    such than that the their them then there these they this those too under very via was wasn \
    were what when where whether which while who why will with won would you your aan als bij dan dat \
    deze die dit door een het hoe maar met moet naar niet nog ook uit van voor wat wordt zijn";

/// How a prompt refers to what was said or decided before, in the languages that search knows.
const ABOUT_THE_PAST: &str = "did we|didn t we|have we|had we|were we|we decided|we agreed|\
    we discussed|we chose|we picked|we said|we talked|we settled|why did i|did you say|you said|\
    remind me|you remember|last time|last week|last month|why don t we|why aren t we|why do we|\
    hebben we|hadden we|vorige keer|weet je nog|haben wir|hatten wir|letztes mal|\
    avons nous|a t on|dernière fois|decidimos|acordamos|última vez|abbiamo deciso";

const QUESTION_WORDS: &str = "are did does how is was were what when where which who why \
    hoe waar waarom wanneer wat welke wie warum welche wann wo pourquoi comment qué cómo";

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|it| !it.is_empty()).map(str::to_lowercase)
}

/// `word` is in lower case. A small number counts too, as in "option 2".
pub fn is_everyday(word: &str) -> bool {
    let is_form_of = |listed: &str| {
        let ending = word.strip_prefix(listed);
        matches!(ending, Some("" | "s" | "es" | "d" | "ed" | "ing"))
            || (word.strip_suffix("ing")).is_some_and(|it| listed.strip_suffix('e') == Some(it))
    };
    (word.len() <= 2 && word.parse::<u8>().is_ok()) || EVERYDAY.split(' ').any(is_form_of)
}

/// `word` is in lower case. One of two Latin letters or fewer counts too.
pub fn is_filler(word: &str) -> bool {
    word.len() <= 2 || among(FILLERS, word)
}

/// False for "ok, continue", which need not be searched for.
pub fn has_a_subject(text: &str) -> bool {
    words(text).any(|word| !is_everyday(&word))
}

pub fn is_about_the_past(text: &str) -> bool {
    let spaced = format!(" {} ", Vec::from_iter(words(text)).join(" "));
    (ABOUT_THE_PAST.split('|')).any(|phrase| spaced.contains(&format!(" {phrase} ")))
}

pub fn is_question(text: &str) -> bool {
    text.contains(['?', '？']) || (words(text).next()).is_some_and(|it| among(QUESTION_WORDS, &it))
}
