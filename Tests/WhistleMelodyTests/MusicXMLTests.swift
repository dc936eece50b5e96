import TestSupport
import Testing
import WhistleSystem

@testable import WhistleMelody

@Suite(.bounded)
struct MusicXMLTests {
    static let shorthands = [
        "|:": "<barline location='left'><repeat direction='forward'/></barline>",
        ":|": "<barline><repeat direction='backward'/></barline>",
        ":|3": "<barline><repeat direction='backward' times='3'/></barline>",
        "[1": "<barline location='left'><ending number='1' type='start'/></barline>",
        "[1,2": "<barline location='left'><ending number='1, 2' type='start'/></barline>",
        "[2": "<barline location='left'><ending number='2' type='start'/></barline>",
        "[3": "<barline location='left'><ending number='3' type='start'/></barline>",
        "[1as2": "<barline location='left'><ending number='1' type='start'>2.</ending></barline>",
        "[1-3": "<barline location='left'><ending number='1' type='start'>1.-3.</ending></barline>",
        "|]": "<barline><bar-style>light-heavy</bar-style></barline></measure>\n<measure>",
        "II.": direction("<words>II. Allegro</words>"), "segnoB": "<sound segno='b'/>",
        "tosegnoB": "<sound dalsegno='b'/>",
        "codaA": "<sound coda='a'/>", "codaB": "<sound coda='b'/>",
        "slashes": "<attributes><measure-style><slash type='start'/></measure-style></attributes>",
        "notes": "<attributes><measure-style><slash type='stop'/></measure-style></attributes>",
        "]": "<barline><ending number='1' type='stop'/></barline>",
        "segno": direction("<segno/>"), "coda": direction("<coda/>"), "fine": direction("<words>Fine</words>"),
        "d.c.": direction("<words>D.C. al Fine</words>"), "d.s.": direction("<words>D.S. al</words><coda/>"),
        "dacapo": "<sound dacapo='yes'/>", "tocoda": "<direction><sound tocoda='a'/></direction>",
        "slow": "<sound tempo='30'/>", "thirds": "<attributes><divisions>3</divisions></attributes>",
        "metronome": direction(
            "<metronome><beat-unit>half</beat-unit><beat-unit-dot/><per-minute>20</per-minute></metronome>"),
        "back": "<backup><duration>1</duration></backup>", "skip": "<forward><duration>1</duration></forward>",
        "z": "<note><rest/><duration>1</duration></note>", "|": "</measure>\n<measure>",
        "tenor": "<attributes><transpose><chromatic>-2</chromatic><octave-change>-1</octave-change></transpose>"
            + "</attributes>",
    ]
    static let noteMarks: [Character: String] = [
        "-": "<tie type='start'/>", "+": "<chord/>", "g": "<grace/>", "q": "<cue/>", "2": "<voice>2</voice>",
        "/": "<notehead>slash</notehead>", "w": "<lyric><text>la</text></lyric>",
    ]

    static func direction(_ xml: String) -> String { "<direction><direction-type>\(xml)</direction-type></direction>" }

    /// Each word is a shorthand, or a letter and its marks for a note of one division.
    func xml(_ music: String) -> String {
        music.split(separator: " ").map { word in
            Self.shorthands[String(word)]
                ?? "<note><pitch><step>\(word.prefix(1))</step><alter>\(word.contains("#") ? 1 : 0)</alter>"
                + "<octave>4</octave></pitch><duration>1</duration>"
                + word.dropFirst().compactMap { Self.noteMarks[$0] }.joined() + "</note>"
        }.joined()
    }

    func score(_ parts: [String], header: String = "") -> String {
        let body = parts.enumerated().map { "<part id='P\($0)'><measure>\(xml($1))</measure></part>" }.joined()
        return "<score-partwise>\(header)\n\(body)</score-partwise>"
    }

    func read(_ text: String) throws -> ParsedTune { try MusicXMLFile.read(Array(text.utf8)) }

    func names(_ parts: [String]) throws -> String {
        try read(score(parts)).melody.notes.map { $0.name.filter { $0 != "4" } }.joined(separator: " ")
    }

    /// Zipped by Python. Each file is its text so many times over.
    func zipped(_ files: [(name: String, text: String, times: Int)]) throws -> [UInt8] {
        let scratch = try Scratch()
        var arguments = ["\(scratch["score.mxl"])"]
        for (index, file) in files.enumerated() {
            arguments += [file.name, "\(try scratch.write("\(index)", text: file.text))", "\(file.times)"]
        }
        let script = """
            import sys, zipfile
            with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for name, path, times in zip(*[iter(sys.argv[2:])] * 3):
                    archive.writestr(name, open(path, "rb").read() * int(times))
            """
        try runTool("python3", ["-c", script] + arguments)
        return try scratch["score.mxl"].read()
    }

    func fault(_ bytes: [UInt8]) -> TuneFault? {
        do { _ = try MusicXMLFile.read(bytes) } catch { return error as? TuneFault }
        return nil
    }

    @Test(arguments: [
        ("C F# B", "C F# B"), ("C G+ E+ D E", "G D E"), ("Ag C Bq D z E", "C D E"), ("tenor D E F#", "C3 D3 E3"),
        ("C- | C D- E", "C D E"), ("C back A2 | D back B2 | E", "C D E"),
        ("C | |: D :| | E", "C D D E"), ("C :|3", "C C C"), ("C | [1 D ] | E :| | [2 F ]", "C D E C F"),
        ("C | [1 D ] | [2 E ] | F", "C D F"),
        ("|: C | [1 D ] :| | [2 E ] | F :|", "C D C E F F"), ("C | [1,2 D ] :| | [3 E ]", "C D C D C E"),
        ("C | fine D | d.c. E", "C D E C D"), ("C | segno D coda | E d.s. | coda F", "C D E D F"),
        ("|: C tocoda :| | D dacapo | coda E", "C C D C E"), ("C | [1 D ] :| | [2 E fine ] | F d.c.", "C D C E F C E"),
    ])
    func pitches(music: String, expected: String) throws { #expect(try names([music]) == expected) }

    @Test(arguments: [("B/ B/ | C D B/ E", "C D E"), ("C | slashes B B | notes D E", "C D E")])
    func aSlashIsNoPitch(music: String, expected: String) throws { #expect(try names([music]) == expected) }

    @Test(arguments: [
        ("segno C | [1 D tocoda E :| | [2 F ] | G d.s. | coda A", "C D E C F G C D A"),
        ("C | [1 D fine :| | [2 E ] | F d.c.", "C D C E F C D"),
        ("C | tocoda D E | F dacapo | coda G", "C D E F C D E G"),
        ("segno C | segnoB D | E tosegnoB", "C D E D E"), ("C tocoda | D dacapo | codaB E | codaA F", "C D C F"),
    ])
    func playbackMarksAreFollowed(music: String, expected: String) throws { #expect(try names([music]) == expected) }

    @Test(arguments: [
        ("C fine | D d.c. | E", "C D C E"), ("C fine |] D d.c. |] E fine |] F d.c.", "C D C E F E"),
        ("C |] D fine | E d.c.", "C D E D"), ("C |] II. D | E d.c.", "C D E D E"), ("C |] D | E :|", "C D E D E"),
        ("segno C fine | D d.s. |] E | segno F | G d.s.", "C D C E F G F G"), ("C |] D d.c.", "C D C D"),
        ("C tocoda | D dacapo |] coda E", "C D C E"), ("C fine |] D |] E d.c.", "C D E C"),
    ])
    func eachMovementIsPlayedByItself(music: String, expected: String) throws {
        #expect(try names([music]) == expected)
    }

    @Test(arguments: [
        ("C | [1 D :| | [1as2 E ] | F", "C D C E F"), ("C | [1 D :| | [1 E ] | F", "C D C E F"),
        ("C | [2 D :| | [1 E ] | F", "C D C E F"), ("C | [1 D :| | [3 E ] | F", "C D C E F"),
        ("C | [1-3 D :| | [2 E ]", "C D C D C D C E"), ("C :| | [2 D ] | E", "C C D E"),
    ])
    func misnumberedEndingsLoseNothing(music: String, expected: String) throws {
        #expect(try names([music]) == expected)
    }

    @Test func wordsUnderAnotherVoiceGoWithTheSoprano() throws {
        let women = "G back E2 | A back F2 | B back G2"
        let tune = try read(score([women, "Dw back C2 | Dw back C2 | Ew back C2"]))
        #expect(tune.melody.notes.map(\.pitch) == [67, 69, 71] && tune.lyrics?.lines.map(\.text) == ["la la la"])
        for (name, first) in [("Soprano", 67), ("Soprano Recorder", 60)] as [(String, Float)] {
            let list = "<part-list><score-part id='P0'><part-name>\(name)</part-name></score-part></part-list>"
            #expect(try read(score(["G A B", "Cw Dw Ew"], header: list)).melody.notes.first?.pitch == first)
        }
    }

    @Test(
        arguments: [
            ("C- | C z D skip E", [0, 1.5, 2.5]), ("C slow D | E F", [0, 0.5, 2.5, 4.5]),
            ("slow thirds C z z | metronome D z z E", [0, 2, 3]), ("C back A2 A2 | D E", [0, 1, 1.5]),
        ] as [(String, [Float])])
    func timing(music: String, starts: [Float]) throws {
        #expect(try read(score([music])).melody.notes.map(\.start) == starts)
    }

    @Test(arguments: [
        (["A A A", "Cw Dw Ew"], "C D E"), (["Cw Dw Ew F", "Aw Aw Aw Aw"], "C D E F"),
        (["A back C2w | A back D2w | A back E2w"], "A A A"), (["A back C2w | z back D2w | z back E2w"], "C D E"),
        (["z | z | A", "C | D | E", "B | B | B"], "C D E"),
        (["A fine | A d.c.", "Cw | Dw"], "C D C"),
    ])
    func theMelodyIsTheTopVoiceWithWordsOrElseTheLeadingOne(parts: [String], expected: String) throws {
        #expect(try names(parts) == expected)
    }

    @Test func aTimewiseScoreReadsAsItsPartwiseTwin() throws {
        let measures = ["C D", "E F"].map {
            "<measure><part id='a'>\(xml($0))</part><part id='b'>\(xml("A A"))</part></measure>"
        }
        let timewise = try read("<score-timewise>\(measures.joined())</score-timewise>")
        #expect(try timewise.melody == read(score(["C D | E F", "A A | A A"])).melody)
    }

    @Test func aScoreReadsTheSameHoweverItWasSaved() throws {
        let header = "<identification><creator type='composer'>Fauré</creator></identification>"
        let prologue = "<?xml version='1.0' encoding='windows-1252'?><!DOCTYPE score-partwise SYSTEM 'absent.dtd'>"
        let text = prologue + score(["C D E"], header: header)
        let plain = score(["C D E"], header: header)
        let list = "<container><rootfiles><rootfile full-path='b.musicxml'/></rootfiles></container>"
        let versions: [[UInt8]] = [
            text.unicodeScalars.map { UInt8($0.value) }, [0xEF, 0xBB, 0xBF] + text.utf8,
            [0xFF, 0xFE] + text.utf16.flatMap { littleEndian(Int($0), 2) },
            text.utf16.flatMap { littleEndian(Int($0), 2) },
            try zipped([("mimetype", "application/zip", 1), ("茉莉花.xml", plain, 1)]),
            try zipped([("a.xml", score(["A A A"]), 1), ("b.musicxml", plain, 1), ("META-INF/container.xml", list, 1)]),
        ]
        for bytes in versions {
            let tune = try MusicXMLFile.read(bytes)
            #expect(MusicXMLFile.isMusicXML(bytes) && tune.composer == "Fauré")
            #expect(tune.melody.notes.map(\.pitch) == [60, 62, 64])
        }
        #expect(!MusicXMLFile.isMusicXML(Array(list.utf8)))
    }

    @Test(arguments: [
        ("<step>E", "<step>H", "<step> from A to G"), ("<step>E</step>", "<step>E</stop>", "mismatched tag"),
        ("<step>E</step><alter>0", "<step>E</step><alter>nan", "<alter> is 'nan'"),
        ("<divisions>3", "<divisions>0", "<divisions> is '0'"), ("<rest/><duration>1</duration>", "", "no <duration>"),
    ])
    func aMistakeIsNamedWithItsLine(right: String, wrong: String, cause: String) throws {
        let found = try #require(fault(Array(score(["C D | thirds z E"]).replacing(right, with: wrong).utf8)))
        #expect(found.reason.includes(cause) && found.line == 3)
    }

    @Test func whatWouldExpandOrReachOutsideIsRefused() throws {
        let good = score(["C D E"])
        let texts = [
            ("<!DOCTYPE a [<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]>" + good, "DOCTYPE"),
            ("<!DOCTYPE a [<!ENTITY a SYSTEM 'absent.txt'>]>" + good, "DOCTYPE"),
            (String(repeating: "<a>", count: 100), "nested"), ("<a" + String(repeating: " ", count: 1_000_001), "tag"),
            ("<a>" + String(repeating: "<b c='' d='' e=''/>", count: 50_001), "elements"),
            (good.replacing("<duration>1", with: "<duration>99999"), "longer"),
            (score(Array(repeating: "z", count: 1001)), "1000 parts"), ("<html/>", "<html>"),
        ]
        let zips = [
            (try zipped([("a.xml", String(repeating: " ", count: 1000), 50_001)]), "unpacks to more"),
            (try zipped([("a.xml", "<html/>", 1)]), "no MusicXML"),
            (Array(try zipped([("a.xml", good, 1)]).dropLast(30)), "damaged"),
        ]
        for (bytes, cause) in texts.map({ (Array($0.utf8), $1) }) + zips {
            #expect(fault(bytes)?.reason.includes(cause) == true, "\(cause)")
        }
    }

    @Test func anyMixOfMarksIsReadOrRefused() {
        var chance = Seeded(1)
        let words = Self.shorthands.keys.sorted() + ["|", "|", "|", "C", "C-", "Dw", "E+", "F2", "Gg", "Aq"]
        for _ in 0..<300 {
            let parts = (0..<2).map { _ in
                (0..<30).map { _ in words[Int.random(in: words.indices, using: &chance)] }.joined(separator: " ")
            }
            guard let notes = try? read(score(parts)).melody.notes else { continue }
            #expect(throws: Never.self, "\(parts)") { _ = try Melody(validating: notes) }
        }
    }
}
