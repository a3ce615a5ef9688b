//! Which columns are latitude and longitude.

const LATITUDE: [&str; 7] =
    ["lat", "latitude", "latitud", "latitudine", "breite", "breitengrad", "breedtegraad"];
const LONGITUDE: [&str; 10] = [
    "lon",
    "long",
    "lng",
    "longitude",
    "longitud",
    "longitudine",
    "länge",
    "längengrad",
    "laenge",
    "lengtegraad",
];

/// The places of latitude and longitude, if both `columns` say what they are.
pub fn by_name(columns: &[String]) -> Option<[usize; 2]> {
    let places = [only(columns, &LATITUDE)?, only(columns, &LONGITUDE)?];
    (places[0] != places[1]).then_some(places)
}

/// The same for `columns` that are known to hold a place: x and y then tell too, and so does one name
/// of two. `None` leaves them in their order.
pub fn of_place(columns: &[String]) -> Option<[usize; 2]> {
    let pair_with = |[latitude, longitude]: [Option<usize>; 2]| match (latitude, longitude) {
        (Some(latitude), Some(longitude)) => {
            (latitude != longitude).then_some([latitude, longitude])
        }
        (Some(latitude), None) if columns.len() == 2 => Some([latitude, 1 - latitude]),
        (None, Some(longitude)) if columns.len() == 2 => Some([1 - longitude, longitude]),
        _ => None,
    };
    pair_with([only(columns, &LATITUDE), only(columns, &LONGITUDE)])
        .or_else(|| pair_with([only(columns, &["y", "ycoord"]), only(columns, &["x", "xcoord"])]))
}

/// The one column that has any of `names` among its words.
fn only(columns: &[String], names: &[&str]) -> Option<usize> {
    let is_named = |column: &String| words(column).iter().any(|word| names.contains(&&**word));
    let mut named = (0..columns.len()).filter(|&place| is_named(&columns[place]));
    named.next().filter(|_| named.next().is_none())
}

/// In lower case, from names such as "pickup_lat", "LON (deg)" and "decimalLongitude".
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_known_by_the_words_of_their_names() {
        for (header, expected) in [
            ("lon,lat", Some([1, 0])),
            ("LATITUDE,LONGITUDE", Some([0, 1])),
            ("decimalLongitude,decimalLatitude", Some([1, 0])),
            ("population,pickup_lng,Lat (deg)", Some([2, 1])),
            ("X,Y", Some([1, 0])),
            ("Long.,north", Some([1, 0])),
            ("along,plate", None),
            ("lat1,lon1,lat2,lon2", None),
        ] {
            let columns: Vec<_> = header.split(',').map(String::from).collect();
            assert_eq!(of_place(&columns), expected, "{header}");
        }
        assert_eq!(by_name(&["x".into(), "y".into()]), None);
    }
}
