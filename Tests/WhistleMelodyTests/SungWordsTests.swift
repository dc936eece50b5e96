import TestSupport
import Testing
import WhistleMelody

/// The words that each kind of score comes with.
@Suite(.bounded)
struct SungWordsTests {
    @Test(arguments: [
        (
            ": 0 1 0 Sum\n: 1 1 0 ~\n: 2 1 0 mer \n* 3 1 0 rain\n- 4\nF 5 1 0 falls\nR 6 1 0  down",
            ["1.0 Summer rain", "6.0 falls down"]
        ),
        ("#RELATIVE:yes\n: 0 1 0 a\n: 1 1 0  b\n- 2 10\n: 1 1 0 c\nF oops", ["1.0 a b", "12.0 c"]),
        ("P1\n: 0 1 0 me\n- 1\n: 4 1 0 us\nP2\n: 2 1 0 you\n- 3\n: 4 1 0 us", ["1.0 me", "3.0 you", "5.0 us"]),
        (": 0 1 0\n: 1 1 0 ~\n: 2 1 0 ", []),
    ])
    func ultraStar(body: String, expected: [String]) throws {
        #expect(shown(try UltraStarChart.read(Array("#BPM:15\r\n#GAP:1000\r\n\(body)".utf8)).lyrics) == expected)
    }

    @Test(arguments: [
        (5, ["Sum", "mer ", "rain\r", "falls ", "down"], ["0.0 Summer rain", "1.5 falls down"]),
        (5, ["Sum-", "mer", "rain", "fall", "-ing"], ["0.0 Summer rain falling"]),
        (5, ["{#Title=Air}", "山[やま]", "の", "上\\r", "で"], ["0.5 山の上", "2.0 で"]),
        (1, ["@TAir", "\\Sum", "mer", " rain", "/falls"], ["0.5 Summer rain", "2.0 falls"]),
        (1, ["Typed in", "on a", "Tuesday"], []),
    ])
    func midi(kind: Int, texts: [String], expected: [String]) throws {
        // Each text has a note of half a second, and the first comes after a rest.
        var track: [UInt8] = [100, 0xC0, 0]
        for text in texts {
            track += [0, 0xFF, UInt8(kind), UInt8(text.utf8.count)] + Array(text.utf8)
            track += [0, 0x90, 60, 90, 100, 60, 0]
        }
        let header: [UInt8] = Array("MThd".utf8) + [0, 0, 0, 6, 0, 0, 0, 1, 0, 100]
        let heading: [UInt8] = Array("MTrk".utf8) + [0, 0, 0, UInt8(track.count)]
        #expect(shown(try MIDIMelody.read(header + heading + track).lyrics) == expected)
    }

    @Test func musicXMLJoinsEachVerseAndTimesOnlyWhatIsCertain() throws {
        func note(_ verses: String...) -> String {
            let lyrics = verses.enumerated().map { "<lyric number='\($0 + 1)'>\($1)</lyric>" }.joined()
            return "<note><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration>\(lyrics)</note>"
        }
        let elided = "<text>on</text><elision/><text>a</text>"
        let measures = [
            "<note><rest/><duration>1</duration></note>"
                + note("<syllabic>begin</syllabic><text>1. Sum</text>", "<text>2. Snow</text>")
                + note("<syllabic>end</syllabic><text>mer</text><end-line/>", elided),
            note("<text>rain</text><end-line/>", "<text>hill</text>")
                + "<barline><repeat direction='backward'/></barline>",
            note("<text>falls</text>"),
        ]
        let part = measures.map { "<measure>\($0)</measure>" }.joined()
        let tune = try MusicXMLFile.read(Array("<score-partwise><part id='a'>\(part)</part></score-partwise>".utf8))
        #expect(shown(tune.lyrics) == ["0.0 Summer", "1.0 rain", "falls", "Snow on a hill"])
    }

    @Test(arguments: [
        ("w:1.~Sum- * mer_ | rain~on-ly half\\-way", ["Summer rain only half-way"]),
        ("w:one sum-\nw:two win-\nCDE|\nw:mer\nw:ter", ["one summer", "two winter"]),
        ("w:one\n+:caf\\'e\nw:two\\\nw:more", ["one café", "two more"]),
        ("V:1\nCDE|\nw:sum-\nV:2\nCDE|\nw:win-\n[V:1]C|\nw:mer\n[V:2]C|\nw:ter", ["summer", "winter"]),
        ("W:2. Half-way\n+:home\nW:\nW:again", ["Half-way home", "again"]),
        ("w:The ket-tle sings at dawn, and so do I", ["The kettle sings at dawn,", "and so do I"]), ("", []),
    ])
    func abc(words: String, expected: [String]) throws {
        #expect(shown(try ABCFile.read(Array("X:1\nK:C\nCDE|\n\(words)\n".utf8))[0].get().lyrics) == expected)
    }
}
