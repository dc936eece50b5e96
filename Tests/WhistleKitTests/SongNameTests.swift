import TestSupport
import Testing

@testable import WhistleKit

@Suite(.bounded)
struct SongNameTests {
    static let titles = [
        "Harbour Lights", "Salt & Smoke", "Live Wire", "Video", "Stand by Me", "With or Without Sails", "1999", "茉莉花",
        "Prelude in C♯", "Prelude in C", "Tides (Part 1)", "Tides (Part 2)", "Катюша", "?", "Ebb (I Want to Live)",
    ]
    static let artists = ["The Larks", "Ada Finch", "Bo & Cy", "Søren"]
    static let additions = [
        " (Remastered 2011)", " - 2009 Remaster", " [Official Video]", " (Live at the Pier, 1984)", " feat. Di",
        " (ft. Di & Eve)",
        " - Live", " (Di's Midnight Mix)", " | Official Music Video", "【MV】", " (with Di)", " - Radio Edit",
        " (Lyrics) HD",
        " (From \"The Harbour\")", " [aB3dE5gH7jK]", " (Taylor's Version)", " (1998)", " – Mono",
    ]

    /// A title as one more person or program would write it.
    func respelt(_ title: String, using chance: inout Seeded) -> String {
        var text = Bool.random(using: &chance) ? title.replacing("&", with: "and") : title
        text = [text, text.uppercased(), text.lowercased(), " \(text) "].randomElement(using: &chance) ?? text
        for _ in 0..<Int.random(in: 0...2, using: &chance) {
            text += Self.additions.randomElement(using: &chance) ?? ""
        }
        return text
    }

    @Test func twoSpellingsAreOneSongExactlyWhenTheirTitlesAndArtistsAre() {
        var chance = Seeded(1)
        for _ in 0..<1500 {
            let picks = (0..<2).map { _ in
                (Int.random(in: Self.titles.indices, using: &chance), Int.random(in: 0...4, using: &chance))
            }
            let songs = Bool.random(using: &chance) ? picks : [picks[0], (picks[0].0, picks[1].1)]
            let typed = songs.map { respelt(Self.titles[$0.0], using: &chance) }
            let names = zip(typed, songs).map { SongName($0, by: $1.1 == 4 ? nil : Self.artists[$1.1]) }
            let hasOneTitle = songs[0].0 == songs[1].0
            #expect(names[0].isCertainly(names[1]) == (songs[0] == songs[1]), "\(typed)")
            #expect(
                names[0].mayBe(names[1]) == (hasOneTitle && (songs[0].1 == songs[1].1 || songs.contains { $0.1 == 4 })),
                "\(typed)")
        }
    }

    @Test func anyTextGivesANameThatIsItselfAndComparesTheSameBothWays() {
        var chance = Seeded(2)
        let pieces = [
            "(", ")", "[", "]", " - ", ":", " by ", "The", " ", "&", "Live", "feat.", "Ebb", "7", "é", "\u{301}", "|",
            "HD", "and", "Larks",
        ]
        func noise() -> String {
            (0..<Int.random(in: 1...8, using: &chance)).compactMap { _ in pieces.randomElement(using: &chance) }
                .joined()
        }
        for _ in 0..<2000 {
            let (first, second) = (
                SongName(noise(), by: nil), SongName(noise(), by: Bool.random(using: &chance) ? noise() : nil)
            )
            #expect(first.isCertainly(first) && second.isCertainly(second))
            #expect(
                first.mayBe(second) == second.mayBe(first) && first.isCertainly(second) == second.isCertainly(first))
        }
    }

    @Test(arguments: [" - ", " – ", ": ", " | "])
    func anArtistInTheTitleIsTheSameSongAndNeverASongByItself(joint: String) {
        for title in ["Harbour Lights", "Live Wire", "1999", "With or Without Sails", "Video"] {
            for artist in Self.artists {
                for typed in [artist + joint + title, "\(title) by \(artist)"]
                    + (joint == ": " ? [] : [title + joint + artist])
                {
                    let name = SongName(typed, by: nil)
                    #expect(name.isCertainly(SongName(title, by: artist)), "\(typed)")
                    #expect(
                        !name.mayBe(SongName(artist, by: nil)) && !name.mayBe(SongName(title, by: "Another")),
                        "\(typed)")
                    #expect(name.readings.allSatisfy { name.key.includes($0.title) })
                }
            }
        }
    }

    @Test(arguments: [
        ("Queen", "Queen & David Bowie", true), ("Beethoven", "Ludwig van Beethoven", true),
        ("Larks, The", "TheLarksVEVO", true),
        ("The Larks - Topic", "Larks feat. Di", true), ("Simon and Garfunkel", "Simon & Garfunkel", true),
        ("Ada and Her Orchestra", "Di and Her Orchestra", false), ("Ada Finch", "Bo Finch", false),
        ("J.S. Bach", "Johann Sebastian Bach", true), ("Finch, Ada", "Ada Finch", true),
        ("Ada & Sons", "Di & Sons", false),
    ])
    func artistsAgree(first: String, second: String, agree: Bool) {
        #expect(SongName("Home", by: first).mayBe(SongName("Home", by: second)) == agree)
    }

    @Test(arguments: [
        ("Tides", "Tides: Harbour Band"), ("Impossible", "Mission: Impossible"), ("Blinded", "Blinded by the Light"),
        ("The Gull", "The Gull - The Hills"),
    ])
    func partOfATitleIsAnotherSong(part: String, whole: String) {
        #expect(!SongName(part, by: nil).mayBe(SongName(whole, by: nil)))
    }

    @Test func placeholdersAreKnownInManyLanguages() {
        let unknown = [
            "Track 05", "Piste 01", "Titel 3", "AudioTrack 12", "Дорожка 2", "トラック 1", "07", "Unknown Artist - Track 5",
            "Untitled",
        ]
        #expect(unknown.filter { !SongName($0, by: "The Larks").isPlaceholder } == [])
        #expect(
            ["Song 2", "1999", "22", "Title", "Tracks of My Tears"].filter {
                SongName($0, by: "The Larks").isPlaceholder
            } == [])
        #expect(SongName("Home", by: "Artiste inconnu").isCertainly(SongName("Home", by: nil)))
    }

    func names(_ file: String, _ tags: [String: String] = [:], among others: [String] = []) -> [String?] {
        let names = TuneNames(
            tags: tags, fileName: LocalPath(file + ".mp3"), numbering: TrackNumbering(among: others + [file]))
        return [names.title, names.artist]
    }

    @Test(
        arguments: [
            ("The Larks - Live Wire", "Live Wire", "The Larks"), ("Ada - 1999", "1999", "Ada"),
            ("50 Larks - Ebb", "Ebb", "50 Larks"),
            ("The Larks - Live in Hope", "Live in Hope", "The Larks"),
            ("Ebb - Live at Home", "Ebb - Live at Home", nil),
            ("Ada - Tides - 03 Ebb", "Ebb", "Ada"), ("Ada - Tides - 12 - Ebb", "Ebb", "Ada"),
            ("(11) Ada – Ebb", "Ebb", "Ada"),
            ("01-the_larks-harbour_lights", "harbour lights", "the larks"), ("Ada_-_Ebb [aB3dE5g_7jK]", "Ebb", "Ada"),
            ("12. Ebb", "Ebb", nil), ("2-11 Ebb", "Ebb", nil), ("Track 05 - Ebb", "Ebb", nil),
            ("Unknown Artist - Ebb", "Ebb", nil),
            ("99 Lanterns", "99 Lanterns", nil), ("Ada - 99 Lanterns", "99 Lanterns", "Ada"), ("1984", "1984", nil),
            ("Ada - 007 Harbour", "007 Harbour", "Ada"),
            ("Sonata No. 2 - Adagio", "Sonata No. 2 - Adagio", nil), ("04 - Ada - Ebb - Live", "Ebb - Live", "Ada"),
        ] as [(String, String, String?)])
    func anUntaggedFileIsReadByItsName(file: String, title: String, artist: String?) {
        #expect(names(file) == [title, artist])
    }

    @Test func neighboursShowWhichNumbersAreTracks() {
        #expect(
            names("10 Ebb", among: ["09 Flood"]) == ["Ebb", nil]
                && names("14 Ebb", among: ["03 Flood", "07 Tide"]) == ["Ebb", nil])
        #expect(
            names("2 Ebb", among: ["1 Flood"]) == ["Ebb", nil]
                && names("Ada - Tides - 10 Ebb", among: ["Ada - Tides - 09 Flood"]) == ["Ebb", "Ada"])
        #expect(
            names("7 Rings", among: ["8 Miles"]) == ["7 Rings", nil]
                && names("21 Oars", among: ["03 Ebb", "Flood"]) == ["21 Oars", nil])
        #expect(names("01 - Ada - 2 Oars", among: ["02 - Ada - Ebb"]) == ["2 Oars", "Ada"])
        #expect(names("12 Ebb", ["track": "12/14"]) == ["Ebb", nil])
    }

    @Test func tagsComeFirstUnlessTheyArePlaceholders() {
        #expect(names("05 - Ada - Ebb", ["title": "Spår 5", "artist": "Okänd artist"]) == ["Ebb", "Ada"])
        #expect(
            names("Ada - Ebb", ["title": "Ebb"]) == ["Ebb", "Ada"]
                && names("Ada - Ebb", ["title": "Flood"]) == ["Flood", nil])
        #expect(
            names("Ebb - Ada", ["artist": "Ada"]) == ["Ebb", "Ada"]
                && names("05", ["title": "Track 05"]) == ["Track 05", nil])
    }

    @Test func aMovementIsNamedWithItsWorkOnce() {
        #expect(names("2", ["title": "Adagio", "work": "Harbour Sonata"])[0] == "Harbour Sonata: Adagio")
        #expect(names("2", ["title": "II. At Sea", "album": "Harbour Suite"])[0] == "Harbour Suite: II. At Sea")
        #expect(
            names("2", ["title": "Harbour Sonata: II. Adagio", "work": "Harbour Sonata", "movementname": "Adagio"])[0]
                == "Harbour Sonata: II. Adagio")
        #expect(names("2", ["title": "Ebb", "work": "Favourites"])[0] == "Ebb")
    }
}
