//! Names of months, days and zones, all in lower case.

/// English, German, French, Spanish, Italian, Portuguese and Dutch months.
pub(super) fn month(word: &str) -> Option<i64> {
    Some(match word {
        "jan" | "january" | "januar" | "jänner" | "janvier" | "janv" | "enero" | "ene" | "gennaio"
        | "janeiro" | "januari" => 1,
        "feb" | "february" | "februar" | "février" | "févr" | "febrero" | "febbraio" | "fevereiro"
        | "fev" | "februari" => 2,
        "mar" | "march" | "märz" | "mär" | "mars" | "marzo" | "março" | "maart" => 3,
        "apr" | "april" | "avril" | "avr" | "abril" | "abr" | "aprile" => 4,
        "may" | "mai" | "mayo" | "maggio" | "maio" | "mei" => 5,
        "jun" | "june" | "juni" | "juin" | "junio" | "giugno" | "junho" => 6,
        "jul" | "july" | "juli" | "juillet" | "juil" | "julio" | "luglio" | "julho" => 7,
        "aug" | "august" | "août" | "agosto" | "ago" | "augustus" => 8,
        "sep" | "sept" | "september" | "septembre" | "septiembre" | "settembre" | "setembro" => 9,
        "oct" | "october" | "oktober" | "okt" | "octobre" | "octubre" | "ottobre" | "outubro" => 10,
        "nov" | "november" | "novembre" | "noviembre" | "novembro" => 11,
        "dec" | "december" | "dezember" | "dez" | "décembre" | "déc" | "diciembre" | "dic" | "dicembre"
        | "dezembro" => 12,
        _ => return None,
    })
}

pub(super) fn is_weekday(word: &str) -> bool {
    let days = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    word.len() >= 3 && days.iter().any(|day| day.starts_with(word))
}

/// Minutes east of UTC. `CST` depends on the document, and `IST` has three meanings: neither is here.
pub(super) fn zone(word: &str) -> Option<i64> {
    let hours = match word {
        "z" | "ut" | "utc" | "gmt" | "wet" => 0,
        "bst" | "cet" | "mez" | "west" => 1,
        "cest" | "mesz" | "eet" | "sast" => 2,
        "eest" | "msk" => 3,
        "hkt" | "sgt" | "myt" | "pht" | "awst" => 8,
        "jst" | "kst" => 9,
        "aest" => 10,
        "aedt" => 11,
        "nzst" => 12,
        "nzdt" => 13,
        "adt" => -3,
        "edt" => -4,
        "est" | "cdt" => -5,
        "mdt" => -6,
        "mst" | "pdt" => -7,
        "pst" | "akdt" => -8,
        "akst" => -9,
        "hst" => -10,
        _ => return None,
    };
    Some(hours * 60)
}

/// The standard offset, in minutes, of a North American zone named without its season.
pub(super) fn seasonal_zone(word: &str) -> Option<i64> {
    ["et", "ct", "mt", "pt"].iter().zip(5..).find(|(name, _)| **name == word).map(|(_, hours)| hours * -60)
}
