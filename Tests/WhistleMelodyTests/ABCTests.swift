import TestSupport
import Testing
import WhistleSystem

@testable import WhistleMelody

@Suite(.bounded)
struct ABCTests {
    func read(_ text: String) -> [Result<ParsedTune, TuneFault>] { ABCFile.read(Array(text.utf8)) }

    /// With an eighth note lasting a second.
    func notes(_ music: String, key: String = "C", header: String = "") throws -> [Note] {
        try read("X:1\nT:t\nM:4/4\nL:1/8\nQ:1/8=60\n\(header)K:\(key)\n\(music)\n")[0].get().melody.notes
    }

    func names(_ music: String, key: String = "C", header: String = "") throws -> String {
        try notes(music, key: key, header: header).map { $0.name.filter { $0 != "4" } }.joined(separator: " ")
    }

    @Test(arguments: [
        ("G", "F# C B E"), ("Dmix", "F# C B E"), ("A Dorian", "F# C B E"), ("Bm", "F# C# B E"), ("Gmin", "F C Bb Eb"),
        ("Bb", "F C Bb Eb"), ("F#m clef=bass", "F# C# B E"), ("Ephr", "F C B E"), ("D exp _b", "F C Bb E"),
        ("G ^c", "F# C# B E"),
        ("none", "F C B E"), ("HP", "F# C# B E"), ("C#", "F# C# C5 F"),
    ])
    func keysAndModes(key: String, expected: String) throws { #expect(try names("FCBE", key: key) == expected) }

    @Test(arguments: [
        ("^FFf|F_B=B^^C", "F# F# F#5 F Bb B D"), ("C,Cc'", "C3 C C6"), ("^F-|F F[K:G]F", "F# F F#"),
        ("\"Am\"C{ag}D !trill!~E.F +fermata+(GA)", "C D E F G A"), ("[CEG][c2A2]z[F,D]", "G C5 D"),
        ("CD & GA|E", "C D E"),
        ("CD\\\nw: la la\n% note\nE % F", "C D E"), ("C!\nDE!", "C D E"),
        ("CDE|]\nCollected by a friend in 1904", "C D E"), ("CD|\n\nE|", "C D E"),
    ])
    func pitches(music: String, expected: String) throws { #expect(try names(music) == expected) }

    @Test(arguments: [
        "CDE|\n%%begintext\nT:AB\n\nBad | cafe\n%%endtext", "CDE|\nPlay AABB", "CDE|] Repeat ad lib",
        "CD\"^a \\\"bad\\\" egg\"E|",
        "CDE|\nAlso called \"The Bee\"!", "CDE|\n\nPlay it twice | then end", "CD!no repeat!E|", "CD[r:a bad edge]E|",
        "CDE|\nPLAY TWICE", "CDE|] Play 3x", "C\n%%Begin part B\nDE|", "U:t=!tenuto!\ntCtDtE|", "wCDE",
        "%% transpose 2 for clarinet\nCDE|",
    ])
    func wordsAreNotPlayed(music: String) throws { #expect(try names(music) == "C D E") }

    @Test(arguments: [
        ("", "V:1 clef=bass\nC,G,C,|\nV:2\ncde|"), ("V:L bass\nV:R\n", "[V:L]C,G,C,|\n[V:R]cde|"),
        ("V:1 clef=F4\nV:2 name=\"bass clef\"\n", "C,G,C,|\nV:2\ncde|"), ("", "V:1\nK:C bass\nC,G,C,|\nV:2\ncde|"),
        ("", "V:1\n[K:clef=bass]C,G,C,|\nV:2\nI:clef bass\nCGC|\nV:3\ncde|"),
        ("V:1 bass\nV:2 bass\n", "V:1\ncde|\nV:2\nCGC|"),
        ("V:1\nV:2\n", "V:2\ncde|"),
    ])
    func theMelodyIsTheFirstVoiceWithNoBassClef(header: String, music: String) throws {
        #expect(try names(music, header: header) == "C5 D5 E5")
    }

    @Test(arguments: [
        ("Dphr^f", "", "F# C Eb"), ("D=c", "", "F# C E"), ("Dmaj exp _e", "", "F C Eb"), ("none ^c", "", "F C# E"),
        ("C middle=c", "", "F C E"), ("C transpose=2", "", "G D F#"), ("C octave=1", "", "F5 C5 E5"),
        ("C treble-8", "", "F3 C3 E3"), ("C", "%%MIDI transpose -1\n", "E B3 Eb"), ("C", "%%transpose 2\n", "G D F#"),
        ("C", "V:1 transpose=-12\n", "F3 C3 E3"), ("C", "V:1\nV:2\n%%MIDI transpose -12\n", "F C E"),
        ("C sound=CD", "", "G D F#"),
    ])
    func whatIsSaidOfPitchIsObeyed(key: String, header: String, expected: String) throws {
        #expect(try names("FCE", key: key, header: header) == expected)
    }

    @Test(arguments: [("not", "F# F F5"), ("octave", "F# F# F5"), ("pitch", "F# F# F#5")])
    func accidentalsCarryAsFarAsTheTuneSays(reach: String, expected: String) throws {
        #expect(try names("^FFf", header: "%%propagate-accidentals \(reach)\n") == expected)
    }

    @Test(arguments: [
        (#"\u00e9\U000000e9\351&#233;&#xE9;&eacute;\'e\'{e}{\'e}"#, "ééééééééé"),
        (#"\uA\Ho\vs\cc\,c\oa\;a\=o\.z"#, "Ăőšççåąōż"),
        (#"\AA{}sa \c c\v r"#, "Åsa çř"),
        (#"\ss{\o}\/L\TH&eth;&OElig;\'\i"#, "ßøŁÞðŒí"),
        (#"R&B \& 100\% &quot;a\\b&quot; &nope; \z"#, #"R&B & 100% "a\b" &nope; \z"#),
    ])
    func everySpellingOfALetterIsThatLetter(typed: String, expected: String) throws {
        #expect(try read("X:1\nT:\(typed)\nK:C\nCDE\n")[0].get().title == expected)
    }

    @Test(
        arguments: [
            ("C2D/E//F3/2", [2, 0.5, 0.25, 1.5]), ("C>DE<<F", [1.5, 0.5, 0.25, 1.75]), ("C2-|C-CD-E", [4, 1, 1]),
            ("(3C3D3E3F", [2, 2, 2, 1]), ("(3:2:2C6D3E", [4, 2, 1]), ("[C2E2]2[C-E-][CE]D", [4, 2, 1]),
            ("C[L:1/4]D[Q:1/4=60]E", [1, 2, 1]),
        ] as [(String, [Float])])
    func lengths(music: String, expected: [Float]) throws { #expect(try notes(music).map(\.length) == expected) }

    @Test func restsTakeTime() throws { #expect(try notes("zCz2D|Z2|E").map(\.start) == [0, 3, 20]) }

    @Test(arguments: [
        ("C|:DE:|F", "C D E D E F"), ("CD:|EF:|", "C D C D E F E F"), ("|:C::D:|E", "C C D D E"),
        ("|:C|1D:|2E||F:|", "C D C E F F"),
        ("|:C[1D:|\n[2E|]", "C D C E"), ("|:C|1,3D:|2E:|4F|]", "C D C E C D C F"), ("|:C|1-2D:|3E|]", "C D C D C E"),
        ("|:C|1D:|E", "C D C E"), ("|:C|1D:|1E|F", "C D C E F"), ("|:C:|2D|E", "C C D E"),
    ])
    func repeatsAndEndings(music: String, expected: String) throws { #expect(try names(music) == expected) }

    @Test(arguments: [
        ("C|D!D.C.!|]", "C D C D"), ("C|!fine!D||E|!D.C.!F|]", "C D E F C D"), ("C|SD\"Fine\"|E!D.S.!|]", "C D E D"),
        ("C|!segno!D!dacoda!|E\"^D.S. al Coda\"||!coda!F|]", "C D E D F"), ("CO|D\"Da Capo\"||OE|]", "C D C E"),
        ("C\"To Coda\"|D!D.C.alcoda!||E|]", "C D C E"), ("|:C!fine!:||:D!D.C.!:|", "C C D D C"),
        ("|:C|1D:|2E!fine!||F|]!D.C.!", "C D C E F C E"), ("C|D!D.C.!||E:|", "C D C D E E"),
        ("|:C|1D!D.C.!||2E|]", "C D C E"), ("\"D/C\"C\"Dsus\"D!fine!|SEO|", "C D E"),
        ("CD|E!D.C.!!D.S.!|", "C D E C D E"), ("CDE|\nV:2\nF!D.C.!|", "C D E"),
    ])
    func jumps(music: String, expected: String) throws { #expect(try names(music) == expected) }

    @Test func furtherTitlesInTheHeaderAreOtherNames() throws {
        let tune = try read("X:1\nT:One\nT:Caf\\'e\nT:\nK:C\nCDE|\nT:Second part\nF|")[0].get()
        #expect(tune.title == "One" && tune.otherTitles == ["Café"])
    }

    @Test func partsPlayInTheHeadersOrder() throws {
        #expect(try names("G\nP:A\nC\nP:B\nD", header: "P:(AB2)2A\n") == "G C D D C D D C")
    }

    @Test func onlyTheFirstVoiceIsKept() throws {
        #expect(try names("[V:S]CD\n[V:B]G,[K:E]G,\nV:S\nEF\nV:B\nA,", header: "V:S\nV:B\n") == "C D E F")
        #expect(try names("V:B\nG,\nV:S\nCDE", header: "V:B clef=bass\nV:S\n") == "C D E")
        #expect(try names("CD\nV:2\nG,\nV:1\nE") == "C D E")
    }

    @Test func aBadTuneIsReportedByLineAndTheRestLoad() throws {
        let results = read(
            """
            X:1\nT:One\nK:C\nCDE\n\nSome notes.\n\nX:2\nT:Two\nK:Q\nCDE\n\nX:3\nT:Three\nCDE\nX:4\nT:Four\nK:C\nCDE|\n\
            C/0\n\nT:Five\nK:C\nCDE
            """
        )
        #expect(results.compactMap { try? $0.get().title } == ["One", "Five"])
        let faults = results.compactMap { if case .failure(let fault) = $0 { fault } else { nil } }
        #expect(faults.map(\.line) == [10, 13, 20] && faults[0].reason == "'Two': 'Q' is not a key.")
    }

    @Test func aFileReadsTheSameHoweverItWasSaved() throws {
        let text = "X:1\nT:Café\nK:G\nGAB|cdef|\n"
        let expected = try read(text)[0].get()
        let versions: [[UInt8]] = [
            ("I:abc-charset iso-8859-1\n" + text).unicodeScalars.map { UInt8($0.value) },
            Array(text.replacing("\n", with: "\r\n").utf8),
            Array(text.replacing("\n", with: "\r").utf8),
            [0xEF, 0xBB, 0xBF] + text.utf8, [0xFF, 0xFE] + text.utf16.flatMap { littleEndian(Int($0), 2) },
            Array(text.replacing("é", with: "\\'e").utf8), Array(text.replacing("é", with: "&eacute;").utf8),
            Array(text.replacing("\n", with: "  \n\n").utf8), Array(text.replacing(":", with: ": ").dropLast().utf8),
        ]
        for bytes in versions {
            let tunes = try ABCFile.read(bytes).map { try $0.get() }
            #expect(tunes.map(\.title) == ["Café"] && tunes.map(\.melody) == [expected.melody])
        }
    }

    @Test(arguments: [
        ("P:((((((A9)9)9)9)9)9)9\nK:C\nP:A\nCDE", "repeat more than 1000 times"),
        ("K:C\nC99999999999999999999DE", "It is longer than"), ("K:C\nZ99999|CDE", "It is longer than"),
        ("P:A999\nK:C\nP:A\n|:" + String(repeating: "C//", count: 200) + "|1-16D:|", "It is longer than"),
    ])
    func whatWouldExpandWithoutEndIsRefused(tune: String, reason: String) {
        #expect(fault { try read("X:1\n" + tune)[0].get() }.includes(reason))
    }

    @Test func anyMixOfSymbolsIsReadOrRefused() {
        var chance = Seeded(1)
        let pieces =
            Array("CGcz^_=,'/<>-()[]|:{}\"!+&\\ 01239\n").map(String.init) + [
                "[K:", "\nL:", "\nM:", "\nQ:", "\nP:", "\nV:", ":|", "|:", "[1", "[2",
                "!D.C.!", "!D.S.!", "!fine!", "S", "O",
            ]
        for _ in 0..<1500 {
            let music = (0..<40).map { _ in pieces[Int.random(in: pieces.indices, using: &chance)] }.joined()
            for case .success(let tune) in read("X:1\nK:C\nCDE" + music) {
                #expect(throws: Never.self, "\(music)") { _ = try Melody(validating: tune.melody.notes) }
            }
        }
    }
}
