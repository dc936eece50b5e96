import TestSupport
import Testing
import WhistleMelody
import WhistleSystem

/// Each line as "start text", or only its text when it has no time.
func shown(_ lyrics: Lyrics?) -> [String] {
    (lyrics?.lines ?? []).map { line in line.start.map { "\($0) \(line.text)" } ?? line.text }
}

@Suite(.bounded)
struct LyricsTests {
    @Test(arguments: [
        ("one\r\ntwo\rthree\n\n[Chorus]\n  four \t five ", ["one", "two", "three", "four five"]),
        ("\u{FEFF}[ar:Larks]\n[00:01.5]one\n[01:02:25] two\n[02:03]", ["1.5 one", "62.25 two"]),
        ("[00:09][00:01]again\n[00:05]between\nuntimed", ["1.0 again", "5.0 between", "untimed", "9.0 again"]),
        ("[00:00.10]one\n[00:02]two\n[offset:+500]", ["0.0 one", "1.5 two"]),
        ("[00:01]<00:01.00> sum<00:01.50>mer [00:02.00]rain <3 [sic]", ["1.0 summer rain <3 [sic]"]),
        ("be\u{7}ll\u{202E}s", ["bells"]), ("[99999:00]late", ["late"]), (" \n[Intro]\n", []),
    ])
    func tagsAndLRCFilesGiveLines(text: String, expected: [String]) { #expect(shown(Lyrics(text: text)) == expected) }

    @Test(arguments: ["over the hill ", "far away, and ", "山", "e\u{301}\u{301}\u{301}"])
    func anEndlessLineIsBrokenAndCut(piece: String) throws {
        let lyrics = try #require(Lyrics(text: String(repeating: piece, count: 30_000)))
        let lengths = lyrics.lines.map(\.text.unicodeScalars.count)
        #expect(lengths.allSatisfy { $0 <= 100 })
        #expect((19_000...Lyrics.mostCharacters).contains(lengths.reduce(0, +)))
        #expect(try Lyrics(validating: lyrics.lines) == lyrics)
    }

    @Test(arguments: [
        ([LyricLine(text: String(repeating: "a", count: Lyrics.mostCharacters + 1))], Problem.Code.limitExceeded),
        (Array(repeating: LyricLine(text: "a"), count: Lyrics.mostLines + 1), .limitExceeded),
        ([LyricLine(text: "a", start: -1)], .invalidInput), ([LyricLine(text: "a", start: .nan)], .invalidInput),
        ([LyricLine(text: "a", start: 1e9)], .invalidInput),
    ])
    func aClientIsRefusedWhatAFileIsForgiven(lines: [LyricLine], code: Problem.Code) {
        #expect { try Lyrics(validating: lines) } throws: { ($0 as? Problem)?.code == code }
        #expect(Lyrics(tidying: lines) != nil)
    }

    @Test func storedWordsComeBackAndDamagedOnesAreSafe() throws {
        let lyrics = try #require(Lyrics(text: "[00:00.10]Café\n月光\n[59:59.999]end"))
        #expect(Lyrics(bytes: lyrics.bytes) == lyrics)
        #expect(shown(Lyrics(bytes: Array(lyrics.bytes.prefix(6)))) == ["0.1 Caf"])
        #expect(shown(Lyrics(bytes: [0xFE, 0xFF, 0xFF, 0x1B, 0x61])) == ["a"])
        #expect(Lyrics(bytes: [1, 2]) == nil)
    }
}
