//! How well what has been typed into a search matches a thing.

pub fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The best is lowest, and a thing that lacks one of the words has none.
///
/// What it is called counts for more than what is said of it, and the start of a word for more than its middle.
pub fn rank(names: [&str; 2], others: [&str; 2], search: &[String]) -> Option<(bool, usize)> {
    let (names, others) = (names.map(words), others.map(words));
    let tests: [fn(&str, &str) -> bool; 3] =
        [|own, word| own == word, |own, word| own.starts_with(word), |own, word| own.contains(word)];
    let distance = |word: &String| {
        let mut ways = [&names, &others].into_iter().flat_map(|texts| tests.map(|test| (texts, test)));
        ways.position(|(texts, test)| texts.iter().flatten().any(|own| test(own, word)))
    };
    let is_exact = !search.is_empty() && names.iter().any(|name| name == search);
    Some((!is_exact, search.iter().map(distance).sum::<Option<_>>()?))
}
