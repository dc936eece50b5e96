import FoundationEssentials
import TestSupport
import Testing
import WhistleSystem

@Suite(.bounded)
struct TextTests {
    @Test(arguments: [
        ("Søren", "soren"), ("Straße", "strasse"), ("CAFÉ", "cafe"), ("Cafe\u{301}", "cafe"), ("Łódź", "lodz"),
        ("İstanbul", "istanbul"), ("ＡＢＣ", "abc"), ("Ἀθῆναι", "αθηναι"), ("が", "が"), ("한국", "한국"), ("हिंदी", "हिंदी"),
    ])
    func foldingDropsCaseAndAccentsOnly(text: String, folded: String) {
        #expect(Array(text.folded.utf8) == Array(folded.utf8))
    }

    @Test func aByteOrderMarkOutranksEverything() {
        let text = "é = “x”\n"
        let units = Array(text.utf16)
        let files: [[UInt8]] = [
            [0xEF, 0xBB, 0xBF] + text.utf8, [0xFF, 0xFE] + units.flatMap { littleEndian(Int($0), 2) },
            [0xFE, 0xFF] + units.flatMap { littleEndian(Int($0), 2).reversed() },
            [0xFF, 0xFE, 0, 0] + units.flatMap { littleEndian(Int($0), 4) },
        ]
        for bytes in files { #expect(DecodedText(bytes, declared: .windows1252, chosen: .windows1252).text == text) }
    }

    @Test(
        arguments: [
            ("cp1251", [0xCA, 0xE0, 0xF2, 0xFF], "Катя"), ("shift_jis", [0x95, 0x5C, 0x5C], "表\\"),
            ("windows-1255", [0xF9, 0xE9, 0xF8], "שיר"), ("latin1", [0x93, 0xE9], "“é"),
            ("utf-16le", [65, 0, 66, 0], "AB"),
        ] as [(String, [UInt8], String)])
    func noEncodingIsGuessed(name: String, bytes: [UInt8], text: String) {
        #expect(!DecodedText(bytes).isWhole)
        let chosen = DecodedText(bytes, chosen: TextEncoding(name: name))
        #expect(chosen.text == text && chosen.isWhole)
    }

    @Test func aBadByteIsMarkedInALongText() {
        let file = DecodedText(Array(repeating: 0xE9, count: 100_000) + [10, 0x81, 65], declared: .windows1252)
        #expect(file.text == String(repeating: "é", count: 100_000) + "\n\u{FFFD}A")
        #expect(!file.isWhole && file.firstBadLine == 2)
    }

    @Test(arguments: ["", "klingon", "utf-8//IGNORE"])
    func anUnknownEncodingIsRefused(name: String) { #expect(TextEncoding(name: name) == nil) }

    @Test(arguments: [
        ("2019-04-12T18:30:05Z", "2019-04-12T18:30:05.000Z"),
        ("2019-04-12T18:30:05.25+02:00", "2019-04-12T16:30:05.250Z"),
        ("2019-04-12 18:30 -0130", "2019-04-12T20:00:00.000Z"), ("20190412T183005Z", "2019-04-12T18:30:05.000Z"),
        ("1969-12-31T23:59:59.999Z", "1969-12-31T23:59:59.999Z"),
        ("0001-01-01T00:00Z", "0001-01-01T00:00:00.000Z"), ("1582-10-10T23:59+23:59", "1582-10-10T00:00:00.000Z"),
        ("9999-12-31T23:59:58.999Z", "9999-12-31T23:59:58.999Z"),
    ])
    func datesWithZonesAreExact(text: String, universal: String) {
        #expect(Date(yearFirst: text)?.isoText == universal)
    }

    @Test(arguments: [
        ("2019", "2019-01-01 12:00"), ("2019/4/2", "2019-04-02 12:00"), ("2019:04:02 07:05:00", "2019-04-02 07:05"),
    ])
    func datesWithoutZonesAreLocal(text: String, local: String) {
        #expect(Date(yearFirst: text)?.localText == local)
    }

    @Test(arguments: [
        "01/02/2024", "2023-02-29", "2024-13-01", "2024-01-01 25:00", "0000", "", "yesterday", "2024-01-01x",
        "2024-01-01T10:00:00+99:99", "2024-01-01T10:00:00+02:60", "2024-01-01 10:00 -2400",
    ])
    func impossibleAndAmbiguousDatesAreRefused(text: String) {
        #expect(Date(yearFirst: text) == nil)
    }

    @Test func everyTimestampSurvivesJSON() throws {
        var chance = Seeded(1)
        let dates = (0..<500).map { _ in
            Date(milliseconds: Int.random(in: -62_000_000_000_000...250_000_000_000_000, using: &chance))
        }
        #expect(try JSON.decode([Date].self, from: JSON.text(dates)) == dates)
    }

    @Test func quantitiesAreReadAsPeopleWriteThem() {
        #expect(["200MB", "1.5 gib", "4096", "5k"].map(ByteCount.parse) == [200_000_000, 1_610_612_736, 4096, 5000])
        #expect(["", "-1", "MB", "1,5MB", "1e30", "99999999999TB", "nan"].allSatisfy { ByteCount.parse($0) == nil })
        #expect(["30", "0.5 s", "10min", "4h"].map(TimeSpan.parse) == [30, 0.5, 600, 14400])
        #expect([1, 999, 1500, 264_644].map(ByteCount.text) == ["1 byte", "999 bytes", "1.5 KB", "265 KB"])
        #expect([7.4, 61, 3723].map(TimeSpan.clock) == ["0:07", "1:01", "1:02:03"])
    }

    @Test func aTypoFindsItsWordAndNonsenseDoesNot() {
        let hint = { Spelling.hint(for: $0, among: ["list", "upload", "suggestions"], otherwise: "none") }
        #expect(
            ["lsit", "uplaod", "sugg", "zebra"].map(hint) == [
                "Did you mean 'list'?", "Did you mean 'upload'?", "Did you mean 'suggestions'?", "none",
            ])
    }
}
