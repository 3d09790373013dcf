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

/// Minutes east of UTC. `CST` and `IST` depend on the document, and are not here.
pub(super) fn zone(word: &str) -> Option<i64> {
    let (hours, minutes) = match word {
        "z" | "ut" | "utc" | "gmt" | "wet" => (0, 0),
        "bst" | "cet" | "mez" | "west" | "wat" => (1, 0),
        "cest" | "mesz" | "eet" | "sast" | "cat" => (2, 0),
        "eest" | "msk" | "eat" | "idt" | "trt" => (3, 0),
        "irst" => (3, 30),
        "pkt" | "uzt" => (5, 0),
        "slst" => (5, 30),
        "npt" => (5, 45),
        "mmt" => (6, 30),
        "ict" | "wib" => (7, 0),
        "hkt" | "sgt" | "myt" | "pht" | "awst" | "wita" | "bjt" | "bnt" | "ulat" => (8, 0),
        "jst" | "kst" | "wit" => (9, 0),
        "acst" => (9, 30),
        "aest" | "pgt" => (10, 0),
        "acdt" => (10, 30),
        "aedt" => (11, 0),
        "nzst" | "fjt" => (12, 0),
        "nzdt" => (13, 0),
        "brst" => (-2, 0),
        "ndt" => (-2, -30),
        "adt" | "brt" | "art" | "uyt" | "clst" => (-3, 0),
        "nst" => (-3, -30),
        "edt" | "clt" | "vet" => (-4, 0),
        "est" | "cdt" | "cot" | "pet" => (-5, 0),
        "mdt" => (-6, 0),
        "mst" | "pdt" => (-7, 0),
        "pst" | "akdt" => (-8, 0),
        "akst" => (-9, 0),
        "hst" => (-10, 0),
        _ => return None,
    };
    Some(hours * 60 + minutes)
}

/// The standard offset, in minutes, of a North American zone named without its season.
pub(super) fn seasonal_zone(word: &str) -> Option<i64> {
    ["et", "ct", "mt", "pt"].iter().zip(5..).find(|(name, _)| **name == word).map(|(_, hours)| hours * -60)
}
