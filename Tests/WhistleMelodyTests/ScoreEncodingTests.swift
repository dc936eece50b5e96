import TestSupport
import Testing
import WhistleSystem

@testable import WhistleMelody

@Suite(.bounded)
struct ScoreEncodingTests {
    enum Format: CaseIterable { case abc, musicXML, chart, midi }

    /// "Szła" in Windows-1250.
    static let polish: [UInt8] = [0x53, 0x7A, 0xB3, 0x61]

    func read(_ format: Format, title: [UInt8], declaring name: String? = nil, chosen: String? = nil) throws
        -> ParsedTune
    {
        let encoding = chosen.flatMap(TextEncoding.init(name:))
        func file(_ declaration: (String) -> String, _ before: String, _ after: String) -> [UInt8] {
            Array(((name.map(declaration) ?? "") + before).utf8) + title + Array(after.utf8)
        }
        switch format {
        case .abc:
            let bytes = file({ "%%abc-charset \($0)\n" }, "X:1\nT:", "\nC:Ada\nK:C\nCDE|\n")
            return try ABCFile.read(bytes, encoding: encoding)[0].get()
        case .musicXML:
            let rest =
                "</movement-title><part><measure>\(MusicXMLTests().xml("C D E"))</measure></part></score-partwise>"
            let bytes = file({ "<?xml version='1.0' encoding = \"\($0)\"?>" }, "<score-partwise><movement-title>", rest)
            return try MusicXMLFile.read(bytes, encoding: encoding)
        case .chart:
            let bytes = file({ "#ENCODING:\($0)\n" }, "#TITLE:", "\n#BPM:60\n: 0 1 0 a\n: 1 1 2 a\n: 2 1 4 a\n")
            return try UltraStarChart.read(bytes, encoding: encoding)
        case .midi:
            let midi = MIDITests()
            let bytes = midi.file([0, 0xFF, 3, UInt8(title.count)] + title, midi.playing([[60], [62], [64]]))
            return try MIDIMelody.read(bytes, encoding: encoding)
        }
    }

    @Test(arguments: [Format.abc, .musicXML, .chart])
    func aDeclaredEncodingIsObeyed(format: Format) throws {
        let tune = try read(format, title: Self.polish, declaring: "windows-1250", chosen: "cp1251")
        #expect(tune.title == "Szła" && tune.warnings.isEmpty)
        #expect(try read(format, title: [0x93, 0xFA, 0x96, 0x7B], declaring: "Shift_JIS").title == "日本")
    }

    @Test(arguments: [Format.abc, .musicXML, .chart], ["Auto", "UTF-16"])
    func aDeclarationThatCannotBeTrueIsPassedOver(format: Format, name: String) throws {
        #expect(try read(format, title: Array("Szła".utf8), declaring: name).title == "Szła")
    }

    @Test(arguments: Format.allCases)
    func otherBytesCostOnlyTheirDetail(format: Format) throws {
        let tune = try read(format, title: Self.polish)
        #expect(tune.title == nil && tune.melody.notes.map(\.pitch) == [60, 62, 64])
        #expect(tune.warnings.map(\.reason) == ["What could not be read as UTF-8 was left out: the title."])
        #expect(tune.warnings.first?.remedy?.includes("--encoding") == true)
    }

    @Test(arguments: Format.allCases)
    func aChosenEncodingMendsAFileAndSparesARightOne(format: Format) throws {
        for title in [Self.polish, Array("Szła".utf8)] {
            let tune = try read(format, title: title, declaring: "UTF-8", chosen: "cp1250")
            #expect(tune.title == "Szła" && tune.warnings.isEmpty)
        }
    }

    @Test func aBadByteCostsOneLineOfWordsAndInACommentNothing() throws {
        let bytes = "X:1\nT:Air\n% \u{E9}\nK:C\nCDE|\nW:one\nW:bless\u{E8}d\nW:three\nX:2\nK:C\nCDE| % \u{E9}\n"
        let tunes = try ABCFile.read(bytes.unicodeScalars.map { UInt8($0.value) }).map { try $0.get() }
        #expect(tunes[0].title == "Air" && tunes[0].lyrics?.lines.map(\.text) == ["one", "three"])
        #expect(tunes.map(\.warnings.count) == [1, 0])
    }

    @Test func anLRCFileIsReadByTheSameRule() {
        let bytes = Array("[00:01]one\n[00:02]".utf8) + Self.polish
        #expect(Lyrics.read(bytes).lyrics?.lines.map(\.text) == ["one"] && Lyrics.read(bytes).warning != nil)
        let mended = Lyrics.read(bytes, encoding: TextEncoding(name: "cp1250"))
        #expect(mended.lyrics?.lines.last == LyricLine(text: "Szła", start: 2) && mended.warning == nil)
        let wide = Lyrics.read("[00:01]one".utf8.flatMap { [$0, 0] })
        #expect(wide.lyrics == nil && wide.warning != nil)
    }
}
